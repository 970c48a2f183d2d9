package ui

import (
	"fmt"
	"strings"

	"tfrepair/internal/terraform/tfconfig"
)

// askVariables asks for each variable in turn, as Terraform would, and then
// diagnoses again.
func (a *app) askVariables(r *root, variables []*tfconfig.Variable) {
	if len(variables) > 0 {
		a.askVariable(r, variables, 0)
	}
}

func (a *app) askVariable(r *root, variables []*tfconfig.Variable, i int) {
	if i == len(variables) {
		a.rescan(r)
		return
	}
	v := variables[i]
	explanation := "The plan needs a value. tfrepair keeps the value only until you quit."
	if v.Sensitive {
		explanation += "\nThe variable is sensitive, so your input is hidden."
	}
	a.ask(&prompt{
		title:       "var." + v.Name + place(i, len(variables)),
		explanation: strings.TrimSpace(v.Description + "\n" + explanation),
		verb:        "set",
		hidden:      v.Sensitive,
		check: func(value string) string {
			if value == "" { // an empty value is usually an accidental enter
				return fmt.Sprintf("Type a value. For an empty value, start tfrepair with --var %s=", v.Name)
			}
			err := r.session.Assign(v.Name, value)
			switch {
			case err == nil:
				return ""
			case v.Sensitive: // the error may quote the value
				return "The value does not match this variable's type."
			default:
				return sentence(err.Error())
			}
		},
		accepted: func(string) { a.askVariable(r, variables, i+1) },
	})
}

// place says where a prompt is in a series, if it is in one.
func place(i, n int) string {
	if n == 1 {
		return ""
	}
	return fmt.Sprintf(" (%d of %d)", i+1, n)
}
