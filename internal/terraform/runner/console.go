package runner

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

// Settings returns a provider's settings, for building a client. Unlike Snapshot.Provider, it asks `terraform
// console` for the expressions that only Terraform can evaluate. So a value that is still unknown is really known
// only after apply.
func (p *Planner) Settings(ctx context.Context, addr addrs.ProviderConfig) (attr.Value, error) {
	body := p.snapshot.Config.ProviderBlock(addr)
	switch {
	case addr.Type == "", body == nil && addr.Alias != "":
		// The provider's defaults may point to a different server from the one that was configured.
		return attr.Value{}, errors.New("the provider's configuration is not known")
	case body != nil && body.Arguments["for_each"] != nil:
		return attr.Value{}, fmt.Errorf("provider %s has for_each, which tfrepair does not support", addr)
	}
	if err := p.snapshot.LoginElsewhere(addr); err != nil {
		return attr.Value{}, err
	}
	provider := p.snapshot.Provider(addr)
	if len(provider.Opaque) == 0 {
		return provider.Settings, nil
	}
	at := provider.Opaque[0].Location
	if addr.Module != "" {
		return attr.Value{}, fmt.Errorf("the setting at %s needs `terraform console`, "+
			"which cannot evaluate expressions inside a module", at)
	}
	answers, err := p.console(ctx, provider.Opaque)
	if err != nil {
		return attr.Value{}, fmt.Errorf("evaluating the setting at %s: %w", at, err)
	}
	return p.snapshot.ProviderWith(addr, answers).Settings, nil
}

// consoleAnswer matches the answer, which is in base64 because the console's quoting differs from HCL's.
var consoleAnswer = regexp.MustCompile(`(?m)^"([A-Za-z0-9+/=]+)"\r?$`)

// console evaluates expressions of the root module. They are declared as locals in a mirror, because the console
// reads one line and an expression may have several. The mirror has a private copy of the state, because the
// console takes the state lock.
func (p *Planner) console(ctx context.Context, args []*tfconfig.Argument) (map[*tfconfig.Argument]attr.Value, error) {
	if p.snapshot.StateErr != nil {
		return nil, p.snapshot.StateErr
	}
	overlay := terraform.Overlay{State: p.snapshot.State}
	var names []string
	for i, arg := range args {
		name, source := fmt.Sprintf("tfrepair_%d", i), arg.Source()
		if _, native := arg.Expr.(hclsyntax.Expression); native {
			overlay.Append(name+".tf", fmt.Sprintf("locals {\n%s = (\n%s\n)\n}\n", name, source))
		} else {
			overlay.Append(name+".tf.json", fmt.Sprintf(`{"locals": {%q: %s}}`, name, source))
		}
		names = append(names, "local."+name)
	}
	var out []byte
	err := p.withOverlay(ctx, overlay, func(c command) (err error) {
		c.args = append([]string{"console", "-no-color"}, p.root.varFlags...)
		if p.snapshot.Workspace != "default" {
			// The console of OpenTofu, and of older Terraform, otherwise reads the default workspace's state file.
			c.args = append(c.args, "-state=terraform.tfstate.d/"+p.snapshot.Workspace+"/terraform.tfstate")
		}
		list := strings.Join(names, ", ")
		c.stdin = fmt.Appendf(nil, "nonsensitive(sensitive(base64encode(jsonencode([%s]))))\n", list)
		out, err = p.root.read(ctx, c)
		return err
	})
	if err != nil {
		return nil, err
	}
	engine := p.snapshot.Engine.Command()
	answer := consoleAnswer.FindSubmatch(out)
	if answer == nil {
		return nil, fmt.Errorf("`%s console` gives no value: the value is ephemeral, or not in the state yet", engine)
	}
	document, _ := base64.StdEncoding.DecodeString(string(answer[1]))
	values, err := attr.Parse(document)
	if err != nil || values.Len() != len(args) {
		return nil, fmt.Errorf("`%s console` gave an answer that tfrepair cannot read", engine)
	}
	answers := map[*tfconfig.Argument]attr.Value{}
	for i, value := range values.Items() {
		answers[args[i]] = value
	}
	return answers, nil
}
