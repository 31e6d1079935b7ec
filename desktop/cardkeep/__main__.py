from cardkeep.cli.main import main

raise SystemExit(main())
