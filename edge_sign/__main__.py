from edge_sign.cli import main

main()
