package runner

import (
	"context"
	"slices"
	"strings"

	"tfrepair/internal/terraform/hcledit"
)

// Init installs the providers that the lock file selects, and initialises the backend. It never upgrades, and
// Terraform stops if it would have to migrate the state.
func (r *Root) Init(ctx context.Context) error {
	declared, err := r.Describe()
	if err != nil {
		return err
	}
	if err := confirmDeclared(ctx, declared); err != nil {
		return err
	}
	args := slices.Concat(r.withStaticVars("init", "-no-color", "-input=false"), r.initFlags)
	for _, setting := range r.BackendConfig {
		if name, value, ok := strings.Cut(setting, "="); ok {
			// The setting is passed in a file, like a variable, because it may contain a password.
			if !strings.HasPrefix(value, "{") && !strings.HasPrefix(value, "[") {
				value = hcledit.Quote(value)
			}
			var err error
			setting, err = r.scratch.WriteFile("init.tfbackend", []byte(name+" = "+value+"\n"))
			if err != nil {
				return err
			}
		}
		args = append(args, "-backend-config="+setting)
	}
	return (&Writer{root: r}).write(ctx, command{args: args})
}

// Init is Root.Init.
func (w *Writer) Init(ctx context.Context) error { return w.root.Init(ctx) }
