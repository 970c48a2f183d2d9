package detect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfdiags"
)

// InputsOfError lists the resources, data sources and root variables that the expression in an
// error depends on. The result is empty for an error about a whole block.
func (p *Pass) InputsOfError(d tfdiags.Diagnostic) []eval.Need {
	if d.Location.IsZero() {
		return nil
	}
	// Every instance of a block may give the same error.
	type key struct {
		at         addrs.Location
		references string
	}
	references := lists.Map(d.Values.Reveal(), referenceOf)
	return Memo(p, key{d.Location, fmt.Sprint(references)}, func() []eval.Need {
		named := lists.Where(references, func(path attr.Path) bool { return len(path) > 0 })
		return p.InputsOf(p.ExpressionsAt(d.Location), named...)
	})
}

func referenceOf(value tfdiags.Value) attr.Path {
	traversal, _ := hclsyntax.ParseTraversalAbs([]byte(value.Reference), "", hcl.InitialPos)
	return tfconfig.PathOf(traversal)
}

// spellsValue matches a statement that gives a value, and not only its type.
var spellsValue = regexp.MustCompile(`^is ["\d-]`)

// ShownValues returns the engine's descriptions of the values in a failed expression. The engine hides values that
// are marked sensitive. ShownValues also hides a value whose name, or whose source's name, suggests a credential.
func ShownValues(d tfdiags.Diagnostic, inputs []eval.Need) []string {
	namesCredential := func(name string) bool {
		return slices.ContainsFunc(strings.Split(name, "."), secret.IsCredentialName)
	}
	fromCredential := slices.ContainsFunc(inputs, func(need eval.Need) bool {
		return namesCredential(need.Name) || namesCredential(need.Attribute) ||
			slices.ContainsFunc(need.Via, namesCredential)
	})
	return lists.Map(d.Values.Reveal(), func(value tfdiags.Value) string {
		switch {
		case !spellsValue.MatchString(value.Statement):
		case fromCredential || namesCredential(referenceOf(value).String()):
			value.Statement = "is " + attr.String("").AsSensitive().String()
		case len(value.Statement) > maxValue:
			// A value is never truncated, because the masker could not recognise half of a secret.
			value.Statement = fmt.Sprintf("is a string of about %d characters", len(value.Statement)-len(`is ""`))
		}
		return value.Reference + " " + value.Statement
	})
}
