package tfplan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	tfjson "github.com/hashicorp/terraform-json"

	"tfrepair/internal/attr"
	"tfrepair/internal/disk"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfstate"
)

// planJSON is the part of `show -json` that rules need.
type planJSON struct {
	FormatVersion string                  `json:"format_version"`
	Errored       bool                    `json:"errored"`
	PlannedValues *struct{}               `json:"planned_values"`
	Variables     map[string]variableJSON `json:"variables"`
	Changes       []changeJSON            `json:"resource_changes"`
	Drift         []changeJSON            `json:"resource_drift"`
	Outputs       map[string]outputJSON   `json:"output_changes"`
	Invocations   []invocationJSON        `json:"action_invocations"`
	Prior         struct {
		Values struct {
			Root moduleJSON `json:"root_module"`
		} `json:"values"`
	} `json:"prior_state"`
}

type variableJSON struct {
	Value attr.Value `json:"value"`
}

type changeJSON struct {
	Module   addrs.Module  `json:"module_address"`
	Mode     string        `json:"mode"`
	Type     string        `json:"type"`
	Name     string        `json:"name"`
	Index    attr.Value    `json:"index"`
	Previous addrs.Address `json:"previous_address"`
	Deposed  string        `json:"deposed"`
	Provider string        `json:"provider_name"`
	Reason   string        `json:"action_reason"`
	Change   struct {
		Actions         tfjson.Actions `json:"actions"`
		Before          rawJSON        `json:"before"`
		After           rawJSON        `json:"after"`
		AfterUnknown    rawJSON        `json:"after_unknown"`
		BeforeSensitive rawJSON        `json:"before_sensitive"`
		AfterSensitive  rawJSON        `json:"after_sensitive"`
		ReplacePaths    [][]attr.Value `json:"replace_paths"`
		Importing       *struct{}      `json:"importing"`
	} `json:"change"`
}

type moduleJSON struct {
	Address   addrs.Module `json:"address"`
	Children  []moduleJSON `json:"child_modules"`
	Resources []struct {
		tfstate.ResourceJSON
		Index     attr.Value `json:"index"`
		Deposed   string     `json:"deposed_key"`
		Values    rawJSON    `json:"values"`
		Sensitive rawJSON    `json:"sensitive_values"`
	} `json:"resources"`
}

// FailedWhenMade is the summary of the only error that is reported for the file of a failed plan.
const FailedWhenMade = "The plan failed when it was made"

// Parse is Decode for the content of a file.
func Parse(data []byte) (*Plan, error) { return Decode(bytes.NewReader(disk.TrimBOM(data))) }

// Decode reads the output of `terraform show -json PLAN`. It never has the whole text in memory.
func Decode(in io.Reader) (*Plan, error) {
	var doc planJSON
	if err := json.UnmarshalRead(in, &doc, attr.Lenient); err != nil {
		return nil, fmt.Errorf("not the JSON of a plan: %w", err)
	}
	if doc.FormatVersion == "" || doc.PlannedValues == nil {
		return nil, errors.New("not the JSON of a plan: make it with `terraform show -json PLANFILE`")
	}
	return doc.plan()
}

func (doc *planJSON) plan() (*Plan, error) {
	if major, _, _ := strings.Cut(doc.FormatVersion, "."); major != "0" && major != "1" {
		return nil, fmt.Errorf("the plan has format version %s, which needs a newer tfrepair", doc.FormatVersion)
	}
	plan := &Plan{refreshed: map[addrs.Address]*lazyValue{}, Variables: map[string]attr.Value{}}
	pool := valuePool{}
	plan.Changes, plan.changes = indexChanges(doc.Changes, pool)
	plan.Drift, plan.drift = indexChanges(doc.Drift, pool)
	plan.Outputs = outputChanges(doc.Outputs)
	plan.addRefreshed(doc.Prior.Values.Root, pool)
	plan.Invocations = lists.Map(doc.Invocations, invocationJSON.invocation)
	for name, variable := range doc.Variables {
		plan.Variables[name] = variable.Value
	}
	if doc.Errored {
		// If tfrepair made the plan, the runner replaces this with the real diagnostics.
		plan.Diagnostics = tfdiags.Diagnostics{{
			Summary: FailedWhenMade,
			Detail: "A plan file does not contain the errors. Pass the output of that run with --log, " +
				"or run tfrepair without --plan.",
		}}
	}
	return plan, nil
}

func indexChanges(docs []changeJSON, pool valuePool) ([]*Change, map[addrs.Address]*Change) {
	list := make([]*Change, 0, len(docs))
	current := make(map[addrs.Address]*Change, len(docs))
	for i := range docs {
		if docs[i].Mode == tfstate.EphemeralMode {
			continue
		}
		change := docs[i].change(pool)
		list = append(list, change)
		if change.Deposed == "" {
			current[change.Address] = change
		}
	}
	return list, current
}

func (j *changeJSON) address() addrs.Address {
	return tfstate.ResourceJSON{Module: j.Module, Mode: j.Mode, Type: j.Type, Name: j.Name}.Address(j.Index)
}

func (j *changeJSON) change(pool valuePool) *Change {
	values := &j.Change
	change := &Change{
		Address:   j.address(),
		MovedFrom: j.Previous, Deposed: j.Deposed, Reason: j.Reason, Provider: j.Provider,
		Action: actionOf(values.Actions), CreateFirst: values.Actions.CreateBeforeDestroy(),
		Importing: values.Importing != nil,
		before:    pool.value(j.Type, values.Before, rawJSON{}, values.BeforeSensitive),
		after:     pool.value(j.Type, values.After, values.AfterUnknown, values.AfterSensitive),
	}
	for _, steps := range values.ReplacePaths {
		change.ReplacePaths = append(change.ReplacePaths, pathOf(steps))
	}
	return change
}

func pathOf(steps []attr.Value) attr.Path { return lists.Map(steps, attr.Value.Text) }

// actionOf gives an unknown combination of actions a new name. That action is not Idle and no fix declares it, so
// the guards refuse it.
func actionOf(actions tfjson.Actions) Action {
	if actions.Replace() {
		return Replace
	}
	if len(actions) == 2 && slices.Contains(actions, tfjson.ActionCreate) &&
		slices.Contains(actions, tfjson.ActionForget) {
		return CreateAndForget
	}
	names := make([]string, len(actions))
	for i, action := range actions {
		names[i] = string(action)
	}
	return Action(strings.Join(names, " and "))
}

func (p *Plan) addRefreshed(module moduleJSON, pool valuePool) {
	for _, resource := range module.Resources {
		resource.Module = module.Address
		if resource.Deposed == "" && resource.Mode != tfstate.EphemeralMode {
			addr := resource.Address(resource.Index)
			p.refreshed[addr] = pool.value(resource.Type, resource.Values, rawJSON{}, resource.Sensitive)
		}
	}
	for _, child := range module.Children {
		p.addRefreshed(child, pool)
	}
}
