# Make .venv and install graphmine into it, unless that is done. Sourced by `run` and `test`,
# with $root set to the checkout and $extras to the optional dependencies that they need.
venv="$root/.venv"
stamp="$venv/installed$extras"
if ! cmp -s "$root/pyproject.toml" "$stamp"; then
    echo "Installing graphmine into $venv. This happens once." >&2
    python=python$(cat "$root/.python-version")  # onnxruntime has no build for a newer one.
    [ -x "$venv/bin/$python" ] && [ -x "$venv/bin/pip" ] ||
        "${PYTHON:-$python}" -m venv --clear "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --editable "$root${extras:+[$extras]}" >&2
    cp "$root/pyproject.toml" "$stamp"
fi
