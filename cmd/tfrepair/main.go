// Tfrepair finds why a Terraform plan or apply is stuck, and repairs it.
package main

import (
	"os"

	"tfrepair/internal/cli"
)

// A release sets these with the linker's -X flag.
var version, commit, date string

func main() {
	os.Exit(cli.Main(cli.Build{Version: version, Commit: commit, Date: date}))
}
