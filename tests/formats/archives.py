import struct


def binary_entry(name, vector):
    kind = "FV" if vector.itemsize == 4 else "DV"
    return f"{name} \0B{kind} ".encode() + struct.pack("<bi", 4, len(vector)) + vector.tobytes()
