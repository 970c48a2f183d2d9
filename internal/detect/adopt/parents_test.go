package adopt

import (
	"testing"

	"tfrepair/internal/config"
	"tfrepair/internal/detect"
)

func TestAParentIsFoundThroughTheChildrenThatReferToIt(t *testing.T) {
	project, err := config.Parse(config.Name, []byte(nextApplyCatalogue), nil)
	if err != nil {
		t.Fatal(err)
	}
	parent := scripted{address: "a_token.parent", id: "generated", values: fields{"size": "s"}}
	drifted := parent
	drifted.live = fields{"size": "l"}
	child := func(name string, live fields) scripted {
		return scripted{
			address: "a_named." + name, id: name, values: fields{"name": name}, live: live,
			takes: map[string]string{"parent": parent.address},
		}
	}
	refers, elsewhere := fields{"parent": "generated"}, fields{"parent": "other"}
	foreign := fields{"parent": "generated", "tags": fields{"Owner": "them"}}
	foreignChild := child("a", foreign)
	foreignChild.values["tags"] = fields{"Owner": "us"}
	for name, tt := range map[string]struct {
		resources []scripted
		want      string
	}{
		"one child":                {[]scripted{parent, child("a", refers)}, "import generated"},
		"children that agree":      {[]scripted{parent, child("a", refers), child("b", refers)}, "import generated"},
		"children that disagree":   {[]scripted{parent, child("a", refers), child("b", elsewhere)}, "warning"},
		"a parent that differs":    {[]scripted{drifted, child("a", refers)}, "warning"},
		"a child of another owner": {[]scripted{parent, foreignChild}, "warning"},
	} {
		s := &script{t: t, resources: tt.resources}
		got := verdicts(s.findings(configOf(tt.resources), detect.Options{Project: project}))
		if got[parent.address] != tt.want {
			t.Errorf("%s: got %v, want %q for the parent", name, got, tt.want)
		}
	}
}
