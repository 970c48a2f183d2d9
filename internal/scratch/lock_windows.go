package scratch

import "os"

// On Windows a child process does not inherit locks. There, Terraform's state lock stops a later run while a child is
// still writing.
func lockInheritably(*os.File) error { return nil }
