// Gendoc writes the documentation that comes from the program itself.
//
//	gendoc rules FILE   the rule reference
//	gendoc man DIR      a manual page for each command
package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"tfrepair/internal/cli"
	"tfrepair/internal/repair"
	"tfrepair/internal/report"
)

//go:generate go run . rules ../../../docs/rules.md

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "gendoc:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 2 && args[0] == "rules":
		return os.WriteFile(args[1], ruleReference(), 0o644)
	case len(args) == 2 && args[0] == "man":
		err := os.MkdirAll(args[1], 0o755)
		for name, page := range manPages(cli.Command()) {
			err = errors.Join(err, os.WriteFile(filepath.Join(args[1], name), []byte(page), 0o644))
		}
		return err
	default:
		return errors.New("usage: gendoc rules FILE | gendoc man DIR")
	}
}

func ruleReference() []byte {
	var page bytes.Buffer
	_ = report.WriteRules(&page, repair.Rules(), report.Markdown, report.Style{}) // a buffer takes any write
	return page.Bytes()
}
