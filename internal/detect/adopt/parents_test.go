package adopt

import (
	"strings"
	"testing"

	"tfrepair/internal/attr"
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
	byARN, otherARN := fields{"parent": "arn:a:token/generated"}, fields{"parent": "arn:a:token/not-generated"}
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
		"an ID and its ARN":        {[]scripted{parent, child("a", byARN), child("b", refers)}, "import generated"},
		"an ID and another ARN":    {[]scripted{parent, child("a", otherARN), child("b", refers)}, "warning"},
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

func TestOnlyAChildOfOurOwnObjectChoosesAmongParentsThatAreAlike(t *testing.T) {
	project, err := config.Parse(config.Name, []byte(nextApplyCatalogue), nil)
	if err != nil {
		t.Fatal(err)
	}
	for network, wantImport := range map[string]bool{"ours": true, "theirs": false} {
		resources := []scripted{
			{address: "a_named.network", id: "ours", values: fields{"name": "ours"}},
			{address: "a_alike.parent", id: "second", values: fields{"size": "s"}},
			{
				address: "a_named.child", id: "c", values: fields{"name": "c"},
				takes: map[string]string{"parent": "a_alike.parent", "network": "a_named.network"},
				live:  fields{"parent": "second", "network": network},
			},
		}
		s := &script{t: t, resources: resources}
		s.read = func(string, attr.Value) (string, string) { return "", "multiple results found" }
		got := verdicts(s.findings(configOf(s.resources), detect.Options{Project: project}))
		if strings.HasPrefix(got["a_alike.parent"], "import") != wantImport {
			t.Errorf("with a child in the network %s: got %v", network, got)
		}
	}
}
