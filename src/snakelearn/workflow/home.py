"""Where the Snakefile and the files beside it are, in a checkout or in an installed wheel."""

from snakelearn.fingerprint import PACKAGE

IN_CHECKOUT = PACKAGE.parent.name == "src"
HOME = PACKAGE.parents[1] if IN_CHECKOUT else PACKAGE / "shipped"
SCRIPTS = HOME / "scripts"
