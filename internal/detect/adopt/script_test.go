package adopt

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

type fields = map[string]any

// A scripted resource is one instance of a configuration, and its object on the server.
type scripted struct {
	address  string
	values   fields            // what the plan knows of it
	takes    map[string]string // arguments that are the id of another address; "a.b" is b in the block a
	computed []string          // attributes that only a create makes known
	secret   string            // a sensitive attribute that a create returns
	id       string            // of the object, if it exists
	live     fields            // where the object differs from the configuration
	ignored  fields            // the same, for the arguments in ignore_changes
	inState  bool
}

// A script plays the engine and the server, and counts the plans that it is asked for.
type script struct {
	detect.Planner
	t         *testing.T
	resources []scripted
	// read answers a data source with its attributes in JSON, or with an error's text.
	read   func(dataSource string, arguments attr.Value) (found, refusal string)
	listed []terraform.Listed // the answer to every query
	// others are objects that import at any address, by ID. Each has the fields in which it is unlike the rest.
	others map[string]fields
	plans  int
}

func (s *script) pass(config string, opts detect.Options) *detect.Pass {
	s.t.Helper()
	dir := s.t.TempDir()
	detecttest.Write(s.t, dir, "main.tf", config)
	plan, _ := s.plan(nil)
	snapshot := detecttest.Snapshot(s.t, dir, runner.Recording{Plan: plan})
	snapshot.Engine.Version = "1.5.7" // which has no identities to ask for
	s.Planner = runner.Offline(snapshot)
	return detect.NewPass(snapshot, s, opts)
}

// findings runs the rule with --adopt.
func (s *script) findings(config string, opts detect.Options) map[string]detect.Finding {
	s.t.Helper()
	opts.Adopt = true
	return detecttest.Run(s.t, Rules()[0], s.pass(config, opts))
}

// plan leaves out the dependents of a failed import, as Terraform does. Parents must come first.
func (s *script) plan(imports []terraform.Import) (plan []byte, errs tfdiags.Diagnostics) {
	asked, known, failed := map[string]string{}, map[string]string{}, map[string]bool{}
	for _, object := range imports {
		asked[object.Address.String()] = object.ID
	}
	var changes []fields
	for _, r := range s.resources {
		addr, after, unknown := detecttest.Address(s.t, r.address), fields{}, fields{}
		maps.Copy(after, r.values)
		for _, name := range r.computed {
			put(unknown, name, true)
		}
		for argument, parent := range r.takes {
			failed[r.address] = failed[r.address] || failed[parent]
			if id, ok := known[parent]; ok {
				put(after, argument, id)
			} else {
				put(unknown, argument, true)
			}
		}
		change := fields{"actions": []string{"create"}, "after": after, "after_unknown": unknown}
		switch id, importing := asked[r.address]; {
		case failed[r.address]:
			continue
		case importing && id != r.id && s.others[id] != nil:
			before := maps.Clone(after)
			maps.Copy(before, s.others[id])
			change["before"], change["actions"], change["importing"] = before, []string{"update"}, fields{"id": id}
		case importing && id != r.id:
			failed[r.address] = true
			errs = append(errs, tfdiags.Diagnostic{Address: addr, Summary: "Cannot import non-existent remote object"})
			continue
		case importing || r.inState:
			after["id"], known[r.address] = r.id, r.id
			maps.Copy(after, r.ignored)
			before := maps.Clone(after)
			maps.Copy(before, r.live)
			change["before"], change["actions"] = before, []string{"no-op"}
			if len(r.live)+len(unknown) > 0 {
				change["actions"] = []string{"update"}
			}
			if importing {
				change["importing"] = fields{"id": id}
			}
		case r.secret != "":
			unknown["id"], unknown[r.secret], change["after_sensitive"] = true, true, fields{r.secret: true}
		default:
			unknown["id"] = true
		}
		changes = append(changes, changeAt(addr, change))
	}
	plan, err := json.Marshal(fields{"format_version": "1.2", "planned_values": fields{}, "resource_changes": changes})
	if err != nil {
		s.t.Fatal(err)
	}
	return plan, errs
}

// put sets an attribute, or an attribute of a nested block if the name has a dot.
func put(object fields, name string, value any) {
	block, nested, isNested := strings.Cut(name, ".")
	if isNested {
		inner := fields{nested: value}
		if old, ok := object[block].(fields); ok {
			maps.Copy(inner, old)
		}
		value = inner
	}
	object[block] = value
}

func changeAt(addr addrs.Address, change fields) fields {
	provider, _, _ := strings.Cut(addr.Type, "_")
	entry := fields{
		"mode": "managed", "type": addr.Type, "name": addr.Name, "change": change,
		"provider_name": "registry.terraform.io/hashicorp/" + provider,
	}
	if _, key, keyed := strings.Cut(addr.String(), "["); keyed {
		entry["index"] = json.RawMessage(strings.TrimSuffix(key, "]"))
	}
	return entry
}

func (s *script) SpeculateImports(
	_ context.Context, _ terraform.PlanRequest, imports []terraform.Import,
) (*tfplan.Plan, error) {
	s.plans++
	document, errs := s.plan(imports)
	plan, err := tfplan.Parse(document)
	if err != nil {
		return nil, fmt.Errorf("the script's plan: %w", err)
	}
	plan.Diagnostics = errs
	return plan, nil
}

func (s *script) LookUp(_ context.Context, searches []terraform.Search) []terraform.Listing {
	s.plans++
	listings := make([]terraform.Listing, len(searches))
	for i, search := range searches {
		if found, refusal := s.read(search.Type, search.Arguments); refusal != "" {
			listings[i].Err = terraform.LookUpError{Diagnostic: tfdiags.Diagnostic{Summary: refusal}}
		} else {
			listings[i].Objects = []terraform.Listed{{Attributes: detecttest.Value(s.t, found)}}
		}
	}
	return listings
}

func (s *script) Query(_ context.Context, searches []terraform.Search) []terraform.Listing {
	return slices.Repeat([]terraform.Listing{{Objects: s.listed}}, len(searches))
}

// verdicts gives each finding as its severity, and the ID that it offers to import.
func verdicts(findings map[string]detect.Finding) map[string]string {
	all := map[string]string{}
	for subject, f := range findings {
		severity := f.Severity
		if severity == 0 {
			severity = Rules()[0].Severity
		}
		all[subject] = severity.String()
		if len(f.Fixes) > 0 {
			all[subject] = "import " + f.Fixes[0].Basis
		}
	}
	return all
}
