package terraform

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
)

// An Evaluated block is a provider, resource or output as its expressions come
// out with the plan's values.
type Evaluated struct {
	Location Location
	// Settings holds the arguments by name, and nested blocks as lists. A part is
	// unknown if it is known only after apply, or if only Terraform can work it out.
	Settings attr.Value
	// Flows tells which resources' attributes the settings are made from.
	Flows []Flow

	opaque []*Argument // those that only Terraform can work out
}

// A Flow is one attribute of one resource instance reaching an argument.
type Flow struct {
	From      Address
	Attribute string
	Via       []string  // the outputs, variables and locals on the way, from the resource on
	Argument  attr.Path // where it arrives
}

// Provider evaluates a provider configuration without running anything.
func (s *Snapshot) Provider(addr ProviderAddress) Evaluated {
	block := s.evaluator.block(addr.Module, s.Config.providerBlock(addr), "", nil)
	block.Settings = concealCredentials(listBlocks(block.Settings))
	return block
}

// Configured evaluates the block of a resource instance without running anything.
func (s *Snapshot) Configured(addr Address) Evaluated {
	var body *Body
	if resource := s.Config.Resource(addr); resource != nil {
		body = resource.Body
	}
	return s.evaluator.block(addr.Module, body, addr.Key, nil)
}

// Output evaluates an output of the root module without running anything.
func (s *Snapshot) Output(name string) Evaluated {
	return s.evaluator.block("", s.Config.Root.Outputs[name], "", nil)
}

// listBlocks gives the nested blocks of a provider in a JSON file, which read as
// objects there, the shape that they have in the native syntax.
func listBlocks(settings attr.Value) attr.Value {
	for _, name := range settings.Keys() {
		isBlock := strings.HasPrefix(name, "auth_login") || strings.HasPrefix(name, "assume_role") ||
			slices.Contains([]string{"client_auth", "headers", "endpoints"}, name)
		if part := settings.Get(name); isBlock && part.Kind() == attr.KindObject {
			settings = settings.With(name, attr.List(part))
		}
	}
	return settings
}

// Settings returns a provider's settings for building a client. Unlike
// Provider, it asks `terraform console` for what only Terraform can work out,
// so a part that is still unknown really is known only after apply.
func (s *Snapshot) Settings(ctx context.Context, addr ProviderAddress) (attr.Value, error) {
	body := s.Config.providerBlock(addr)
	if body != nil && body.Arguments["for_each"] != nil {
		return attr.Value{}, fmt.Errorf("provider %s has for_each, which tfrepair does not follow", addr)
	}
	provider := s.Provider(addr)
	if len(provider.opaque) == 0 {
		return provider.Settings, nil
	}
	at := provider.opaque[0].Location
	if addr.Module != "" {
		return attr.Value{}, fmt.Errorf("the setting at %s needs `terraform console`, which cannot look inside a module", at)
	}
	answers, err := s.console(ctx, provider.opaque)
	if err != nil {
		return attr.Value{}, fmt.Errorf("evaluating the setting at %s: %w", at, err)
	}
	return concealCredentials(listBlocks(s.evaluator.block("", body, "", answers).Settings)), nil
}

// The answer comes in base64, since the console's own quoting is not HCL's.
var consoleAnswer = regexp.MustCompile(`(?m)^"([A-Za-z0-9+/=]+)"\r?$`)

// console evaluates expressions of the root module. They are declared as locals
// in a shadow, because the console reads one line and an expression may span
// many; and the shadow has a state of its own, because the console takes the lock.
func (s *Snapshot) console(ctx context.Context, args []*Argument) (map[*Argument]attr.Value, error) {
	if s.StateErr != nil {
		return nil, s.StateErr
	}
	shadow := Shadow{State: s.State}
	var names []string
	for i, arg := range args {
		name, source := fmt.Sprintf("tfrepair_%d", i), arg.expr.Range().SliceBytes(arg.source)
		if _, native := arg.expr.(hclsyntax.Expression); native {
			shadow.Append(name+".tf", fmt.Sprintf("locals {\n%s = (\n%s\n)\n}\n", name, source))
		} else {
			shadow.Append(name+".tf.json", fmt.Sprintf(`{"locals": {%q: %s}}`, name, source))
		}
		names = append(names, "local."+name)
	}
	var out []byte
	err := s.inShadow(ctx, shadow, func(c command) (err error) {
		c.args = append([]string{"console", "-no-color"}, s.root.varFlags...)
		if s.Workspace != "default" {
			// OpenTofu's console, and older Terraform's, read the default workspace's file regardless.
			c.args = append(c.args, "-state=terraform.tfstate.d/"+s.Workspace+"/terraform.tfstate")
		}
		c.stdin = fmt.Appendf(nil, "nonsensitive(sensitive(base64encode(jsonencode([%s]))))\n", strings.Join(names, ", "))
		out, err = s.root.read(ctx, c)
		return err
	})
	if err != nil {
		return nil, err
	}
	answer := consoleAnswer.FindSubmatch(out)
	if answer == nil {
		return nil, fmt.Errorf("`%s console` gives no value for it: it is ephemeral, or not in state yet", s.Engine.Command())
	}
	document, _ := base64.StdEncoding.DecodeString(string(answer[1]))
	values, err := attr.Parse(document)
	if err != nil || values.Len() != len(args) {
		return nil, fmt.Errorf("`%s console` gave an answer that tfrepair cannot read", s.Engine.Command())
	}
	answers := map[*Argument]attr.Value{}
	for i, value := range values.Items() {
		answers[args[i]] = value
	}
	return answers, nil
}

// block evaluates a body, which may be nil, in a module instance. Answers stand
// in for the arguments that they are given for.
func (e *evaluator) block(module Module, body *Body, key Key, answers map[*Argument]attr.Value) Evaluated {
	if body == nil {
		return Evaluated{Settings: attr.Object(nil)}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	block := Evaluated{Location: body.Location}
	block.Settings = block.fill(e.repeated(scope{module: module}, body, key), e, body, nil, answers)
	return block
}

// metaArguments are Terraform's own, and are not settings.
var metaArguments = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection", "version"}

func (b *Evaluated) fill(in scope, e *evaluator, body *Body, at attr.Path, answers map[*Argument]attr.Value) attr.Value {
	fields := map[string]attr.Value{}
	isMeta := func(name string) bool { return len(at) == 0 && slices.Contains(metaArguments, name) }
	for _, name := range slices.Sorted(maps.Keys(body.Arguments)) {
		arg := body.Arguments[name]
		if answer, ok := answers[arg]; ok {
			fields[name] = answer
		} else if !isMeta(name) {
			result := e.evaluate(in, arg)
			fields[name] = attr.FromCty(result.value)
			b.Flows = append(b.Flows, flowsInto(append(slices.Clip(at), name), result.value)...)
			if result.opaque && fields[name].HasUnknown() {
				b.opaque = append(b.opaque, arg)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(body.Blocks)) {
		if isMeta(name) {
			continue
		}
		var items []attr.Value
		for _, nested := range body.Blocks[name] {
			scopes, content, known := e.expand(in, nested)
			if !known {
				items = append(items, attr.Unknown())
			}
			for _, inner := range scopes {
				items = append(items, b.fill(inner, e, content, append(slices.Clip(at), name, fmt.Sprint(len(items))), answers))
			}
		}
		fields[name] = attr.List(items...)
	}
	return attr.Object(fields)
}
