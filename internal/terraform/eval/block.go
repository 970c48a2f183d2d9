package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

// A Block is a provider, resource or output block, evaluated with the plan's values.
type Block struct {
	Location addrs.Location
	// Settings has the arguments by name, and the nested blocks as lists. A part is unknown if it is known only after
	// apply, or if only Terraform can evaluate it.
	Settings attr.Value
	// Flows lists the resource attributes that the settings are computed from.
	Flows []Flow

	// Opaque lists the arguments that only Terraform can evaluate.
	Opaque []*tfconfig.Argument
}

// Provider evaluates a provider configuration without running anything.
func (e *Evaluator) Provider(addr addrs.ProviderConfig) Block {
	return e.ProviderWith(addr, nil)
}

// ProviderWith is like Provider, but uses the values that the engine has computed for the Opaque arguments.
func (e *Evaluator) ProviderWith(addr addrs.ProviderConfig, answers map[*tfconfig.Argument]attr.Value) Block {
	block := e.block(addr.Module, e.Config.ProviderBlock(addr), "", answers)
	block.Settings = secret.ConcealCredentials(listBlocks(block.Settings))
	return block
}

// Configured evaluates the block of a resource instance without running anything.
func (e *Evaluator) Configured(addr addrs.Address) Block {
	var body *tfconfig.Body
	if resource := e.Config.Resource(addr); resource != nil {
		body = resource.Body
	}
	return e.block(addr.Module, body, addr.Key, nil)
}

// Action evaluates an action block of a module instance without running anything.
func (e *Evaluator) Action(module addrs.Module, label tfconfig.Label) Block {
	return e.block(module, e.Config.Module(module).Actions[label], "", nil)
}

// BackendBlock evaluates the root module's backend block, in which OpenTofu allows variables.
func (e *Evaluator) BackendBlock() Block { return e.block("", e.Config.Root.Backend.Body, "", nil) }

// Output evaluates an output of the root module without running anything.
func (e *Evaluator) Output(name string) Block {
	return e.block("", e.Config.Root.Outputs[name], "", nil)
}

// listBlocks turns the nested blocks of a provider into lists, as in the native syntax. In a JSON file they are parsed
// as objects.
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

// block evaluates a body, which may be nil, in a module instance. An argument that is in answers gets that value and is
// not evaluated.
func (e *Evaluator) block(
	module addrs.Module, body *tfconfig.Body, key addrs.Key, answers map[*tfconfig.Argument]attr.Value,
) Block {
	if body == nil {
		return Block{Settings: attr.Object(nil)}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	block := Block{Location: body.Location}
	block.Settings = block.fill(e.repeated(scope{module: module}, body, key), e, body, nil, answers)
	return block
}

// metaArguments are interpreted by Terraform, so they are not settings.
var metaArguments = []string{
	"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection", "version",
}

func (b *Block) fill(
	in scope, e *Evaluator, body *tfconfig.Body, at attr.Path, answers map[*tfconfig.Argument]attr.Value,
) attr.Value {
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
				b.Opaque = append(b.Opaque, arg)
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
				path := append(slices.Clip(at), name, fmt.Sprint(len(items)))
				items = append(items, b.fill(inner, e, content, path, answers))
			}
		}
		fields[name] = attr.List(items...)
	}
	return attr.Object(fields)
}
