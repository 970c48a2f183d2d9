package recordings_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// constants holds the constant arguments of each of a root module's resources.
type constants map[string]map[string]any

// A plan contains its configuration, so it reveals a recording's .tf file that was edited by hand.
func TestRecordedPlansMatchTheFilesBesideThem(t *testing.T) {
	compared := 0
	for _, dir := range recordings(t) {
		text, err := os.ReadFile(filepath.Join(dir, "plan.json"))
		if errors.Is(err, fs.ErrNotExist) {
			continue // the plan failed before it had a file
		} else if err != nil {
			t.Fatal(err)
		}
		compared++
		if diff := cmp.Diff(inFiles(t, dir), inPlan(t, text)); diff != "" {
			t.Errorf("%s is stale; %s (-files +plan):\n%s", dir, recordAgain, diff)
		}
	}
	if compared == 0 {
		t.Error("no recorded plan was found")
	}
}

func inPlan(t *testing.T, text []byte) constants {
	t.Helper()
	var plan struct {
		Configuration struct {
			Root struct {
				Resources []struct {
					Address     string
					Expressions map[string]any
				}
			} `json:"root_module"`
		}
	}
	if err := json.Unmarshal(text, &plan); err != nil {
		t.Fatal(err)
	}
	found := constants{}
	for _, resource := range plan.Configuration.Root.Resources {
		found[resource.Address] = map[string]any{}
		for name, expression := range resource.Expressions {
			fields, _ := expression.(map[string]any) // nested blocks are lists
			if value := fields["constant_value"]; value != nil {
				found[resource.Address][name] = value
			}
		}
	}
	return found
}

func inFiles(t *testing.T, dir string) constants {
	t.Helper()
	found := constants{}
	for name, text := range configuration(t, dir) {
		if path.Dir(name) != "." {
			continue
		}
		file, problems := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos)
		if problems.HasErrors() {
			t.Fatal(problems)
		}
		for _, block := range file.Body.(*hclsyntax.Body).Blocks {
			if prefix, isResource := map[string]string{"resource": "", "data": "data."}[block.Type]; isResource {
				found[prefix+block.Labels[0]+"."+block.Labels[1]] = constantArguments(t, block.Body)
			}
		}
	}
	return found
}

func constantArguments(t *testing.T, body *hclsyntax.Body) map[string]any {
	t.Helper()
	arguments := map[string]any{}
	for name, argument := range body.Attributes {
		value, problems := argument.Expr.Value(nil)
		// The plan lists the meta-arguments separately.
		if problems.HasErrors() || value.IsNull() || name == "count" || name == "for_each" || name == "depends_on" {
			continue
		}
		var decoded any
		text, err := ctyjson.Marshal(value, value.Type())
		if err := errors.Join(err, json.Unmarshal(text, &decoded)); err != nil {
			t.Fatal(err)
		}
		arguments[name] = decoded
	}
	return arguments
}
