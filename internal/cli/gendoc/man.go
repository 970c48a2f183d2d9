package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// manPages returns the pages by file name. They carry no date, so that a build
// can be reproduced.
func manPages(root *cobra.Command) map[string]string {
	pages := map[string]string{pageName(root) + ".1": manPage(root)}
	for _, cmd := range root.Commands() {
		if !cmd.Hidden {
			pages[pageName(cmd)+".1"] = manPage(cmd)
		}
	}
	return pages
}

func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

func manPage(cmd *cobra.Command) string {
	var b strings.Builder
	fmt.Fprintf(&b, ".TH %s 1 \"\" tfrepair \"User Commands\"\n", roff(strings.ToUpper(pageName(cmd))))
	fmt.Fprintf(&b, ".SH NAME\n%s \\- %s\n", roff(pageName(cmd)), roff(cmd.Short))
	fmt.Fprintf(&b, ".SH SYNOPSIS\n.B %s\n", roff(cmd.UseLine()))
	fmt.Fprintf(&b, ".SH DESCRIPTION\n%s\n",
		strings.ReplaceAll(roff(cmp.Or(cmd.Long, cmd.Short+".")), "\n\n", "\n.PP\n"))
	if cmd.HasSubCommands() {
		b.WriteString(".SH COMMANDS\n")
	}
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			fmt.Fprintf(&b, ".TP\n.BR %s (1)\n%s\n", roff(pageName(sub)), roff(sub.Short))
		}
	}
	b.WriteString(".SH OPTIONS\n")
	option := func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		if value != "" {
			value = ` \fI` + roff(value) + `\fR`
		}
		if flag.DefValue != "" && flag.DefValue != "false" {
			usage += " (default " + flag.DefValue + ")"
		}
		fmt.Fprintf(&b, ".TP\n\\fB%s\\fR%s\n%s\n", roff("--"+flag.Name), value, roff(usage))
	}
	cmd.LocalFlags().VisitAll(option)
	cmd.InheritedFlags().VisitAll(option)
	if cmd.Example != "" {
		fmt.Fprintf(&b, ".SH EXAMPLES\n.nf\n%s\n.fi\n", roff(cmd.Example))
	}
	if cmd.HasParent() {
		b.WriteString(".SH SEE ALSO\n.BR tfrepair (1)\n")
	}
	return b.String()
}

var roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "~", `\(ti`, "\n.", "\n\\&.")

// roff escapes text, so that a line that starts with a dot is not read as a roff command.
func roff(text string) string { return roffEscapes.Replace("\n" + text)[1:] }
