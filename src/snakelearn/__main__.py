from snakelearn.command.main import main

raise SystemExit(main())
