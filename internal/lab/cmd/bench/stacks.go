package main

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"strings"

	"tfrepair/internal/lab"
)

// newStack turns off the lab's savings, so that Terraform costs as much as it does for users.
func (b *bench) newStack(options ...lab.Option) *lab.Stack {
	stack := lab.NewStack(b.t, append(options, lab.NoInit, lab.ReleasedProviders,
		lab.Env{"TF_DISABLE_PLUGIN_TLS": "", "TF_LOG_SDK": ""})...)
	stack.Link(lab.Tool(b.t, stack.Engine.Tool))
	stack.Terraform("init").WantExit(0)
	return stack
}

func (b *bench) terraform(stack *lab.Stack, args ...string) *exec.Cmd {
	return stack.Program(lab.Tool(b.t, stack.Engine.Tool), args...)
}

// multiply turns a state or a plan of one team into that of many teams. In the JSON list at
// the path, it repeats each element that names the first team, as rename(i) rewrites it for team i.
func (b *bench) multiply(document string, path []string, teams int, rename func(i int) *strings.Replacer) string {
	if len(path) > 0 {
		var object map[string]json.RawMessage
		b.must(json.Unmarshal([]byte(document), &object))
		object[path[0]] = json.RawMessage(b.multiply(string(object[path[0]]), path[1:], teams, rename))
		text, err := json.Marshal(object)
		b.must(err)
		return string(text)
	}
	var elements []json.RawMessage
	b.must(json.Unmarshal([]byte(document), &elements))
	var copies []string
	for i := range teams {
		for _, element := range elements {
			if i == 0 || bytes.Contains(element, []byte(team(0))) {
				copies = append(copies, rename(i).Replace(string(element)))
			}
		}
	}
	return "[" + strings.Join(copies, ",") + "]"
}

// indent formats a state as Terraform does.
func (b *bench) indent(document string) string {
	var text bytes.Buffer
	b.must(json.Indent(&text, []byte(document), "", "  "))
	return text.String()
}
