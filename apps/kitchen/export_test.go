package kitchen

// InstallOn lets a test set up the household first.
var InstallOn = install
