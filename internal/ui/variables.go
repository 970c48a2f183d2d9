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
	explanation := "The plan needs a value. It is kept only until you quit."
	if v.Sensitive {
		explanation += " It is sensitive, so it is hidden."
	}
	a.ask(&prompt{
		title:       "var." + v.Name + place(i, len(variables)),
		explanation: strings.TrimSpace(v.Description + "\n" + explanation),
		verb:        "set",
		hidden:      v.Sensitive,
		check: func(value string) string {
			if value == "" { // more often a stray enter than a choice
				return fmt.Sprintf("Type a value. For an empty one, start with --var %s=", v.Name)
			}
			err := r.session.Assign(v.Name, value)
			switch {
			case err == nil:
				return ""
			case v.Sensitive: // the cause may quote it
				return "That is not a value of this variable's type."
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
