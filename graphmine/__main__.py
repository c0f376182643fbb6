from graphmine.cli.app import main

main()
