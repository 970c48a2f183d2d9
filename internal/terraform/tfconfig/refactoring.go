package tfconfig

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
)

// An Endpoint is what a moved, import or removed block names, relative to the
// module that has the block. One field is set, or none if it is malformed.
type Endpoint struct {
	Resource addrs.Address
	Module   addrs.Module // for a whole module
}

// String returns the address.
func (e Endpoint) String() string { return e.Resource.String() + string(e.Module) }

// A Moved is a moved block.
type Moved struct {
	From, To Endpoint
	Location addrs.Location
}

// An Import is an import block. Its body has the id or the identity, and any
// for_each and provider.
type Import struct {
	*Body
	To addrs.Address
	// ComputedKey is set if a key in the address is an expression. That key is then left out of To.
	ComputedKey bool
}

// A Removed is a removed block.
type Removed struct {
	From     Endpoint
	Destroy  bool // otherwise the objects are only forgotten
	Location addrs.Location
}

func (m *Module) addRefactoring(blockType string, body *Body) {
	from, _ := endpointOf(body.Arguments["from"])
	to, computed := endpointOf(body.Arguments["to"])
	if strings.HasSuffix(body.Location.File, ".json") {
		// All the blocks of a JSON list have the location of the list's bracket, so use an argument's location.
		for _, name := range []string{"to", "from"} {
			if arg := body.Arguments[name]; arg != nil {
				body.Location = arg.Location
			}
		}
	}
	m.statements = append(m.statements,
		Statement{Body: body, Type: blockType, From: from, To: to, computedKey: computed})
	switch blockType {
	case "moved":
		m.Moved = append(m.Moved, Moved{from, to, body.Location})
	case "import":
		m.Imports = append(m.Imports, Import{body, to.Resource, computed})
	case "removed":
		// If the block does not set destroy, Terraform destroys the objects and OpenTofu forgets them.
		destroy := body.lifecycleArguments()["destroy"].Text()
		m.Removed = append(m.Removed, Removed{from, destroy == "true" || destroy == "" && !m.openTofu, body.Location})
		m.removedBodies[from] = body
	}
}

func endpointOf(arg *Argument) (endpoint Endpoint, computedKey bool) {
	text, computedKey := arg.address()
	if resource, err := addrs.ParseAddress(text); err == nil {
		return Endpoint{Resource: resource}, computedKey
	}
	// The text is a module address if appending a resource gives a valid resource address.
	inside, _ := addrs.ParseAddress(text + ".type.name")
	if inside.Data {
		return Endpoint{}, computedKey
	}
	return Endpoint{Module: inside.Module}, computedKey
}

// address returns the text of a reference, in either syntax, without its computed keys.
func (a *Argument) address() (text string, computedKey bool) {
	if a == nil {
		return "", false
	}
	traversal, computedKey := constantSteps(a.reference())
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			text = step.Name
		case hcl.TraverseAttr:
			text += "." + step.Name
		case hcl.TraverseIndex:
			text += string(addrs.KeyOf(attr.FromCty(step.Key)))
		}
	}
	return text, computedKey
}

// reference returns the expression in native syntax. In JSON a reference is a string.
func (a *Argument) reference() hcl.Expression {
	if _, native := a.Expr.(hclsyntax.Expression); native {
		return a.Expr
	}
	quoted, _ := a.Constant()
	expr, _ := hclsyntax.ParseExpression([]byte(quoted.Text()), "", hcl.InitialPos)
	return expr
}

func constantSteps(expr hcl.Expression) (steps hcl.Traversal, computedKey bool) {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return expr.Traversal, false
	case *hclsyntax.IndexExpr:
		steps, _ = constantSteps(expr.Collection)
		return steps, true
	case *hclsyntax.RelativeTraversalExpr:
		steps, computedKey = constantSteps(expr.Source)
		return slices.Concat(steps, expr.Traversal), computedKey
	default:
		return nil, false
	}
}
