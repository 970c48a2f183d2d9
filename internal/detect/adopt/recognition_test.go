package adopt

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
)

// searchedFor runs the rule with a catalogue in which a data source finds an a_alike.
func searchedFor(t *testing.T, found string, resources ...scripted) map[string]string {
	t.Helper()
	project, err := config.Parse(config.Name, []byte(nextApplyCatalogue+`
import_id "a_default_network" { ids = [name] }
import_id "a_setting" {
  ids              = [topic_id]
  imports_any_name = true
}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	s := &script{t: t, resources: resources}
	s.read = func(string, attr.Value) (string, string) { return fmt.Sprintf(`{"id": %q}`, found), "" }
	return verdicts(s.findings(configOf(resources), detect.Options{Project: project}))
}

func TestAnObjectThatDiffersIsAdoptedOnlyIfItsNamesAndParentsIdentifyIt(t *testing.T) {
	const lost, shared, common = "a_named.network", "", "a_default_network.it"
	web := fields{"Name": "web"}
	for name, tt := range map[string]struct {
		network    string
		tags, live fields
		want       bool
	}{
		"it lacks a setting":                       {shared, web, fields{"script": ""}, true},
		"it has drifted in a lost network":         {lost, web, fields{"script": "other"}, true},
		"it has one more tag in a lost network":    {lost, web, fields{"tags": fields{"Name": "web", "Cost": "7"}}, true},
		"it has drifted in a shared network":       {shared, web, fields{"script": "other"}, false},
		"it has drifted in the default network":    {common, web, fields{"script": "other"}, false},
		"it has drifted, and has no name":          {lost, fields{"Tier": "web"}, fields{"script": "other"}, false},
		"it lacks a setting, and has no name":      {shared, fields{"Tier": "web"}, fields{"script": ""}, false},
		"it lacks a tag":                           {lost, fields{"Name": "web", "Tier": "1"}, fields{"tags": web}, false},
		"it has another description":               {lost, web, fields{"description": "theirs"}, false},
		"it is in another network":                 {lost, web, fields{"network_id": "theirs"}, false},
		"it has a tag that names some other owner": {lost, web, fields{"tags": fields{"Name": "web", "Team": "b"}}, false},
	} {
		machine := scripted{
			address: "a_alike.machine", id: "m-1", live: tt.live,
			values: fields{"size": "s", "script": "boot", "description": "ours", "tags": tt.tags, "network_id": "n"},
		}
		resources := []scripted{machine}
		if tt.network != shared {
			delete(machine.values, "network_id")
			machine.takes = map[string]string{"network_id": tt.network}
			resources = []scripted{{address: tt.network, id: "n", values: fields{"name": "n"}}, machine}
		}
		if got := searchedFor(t, "m-1", resources...)[machine.address]; (got == "import m-1") != tt.want {
			t.Errorf("%s: got %q, want an import: %t", name, got, tt.want)
		}
	}
}

// ruleFor returns one of the rules to which a module gives the same name. Only the rule for port 80 exists.
func ruleFor(port string) scripted {
	return scripted{
		address: "a_alike.port" + port, id: "r-1", live: fields{"port": "80"},
		values: fields{"size": "s", "port": port, "tags": fields{"Name": "web"}},
		takes:  map[string]string{"group_id": "a_named.group"},
	}
}

func TestAnObjectGoesToTheCreateThatItAgreesWith(t *testing.T) {
	for ports, want := range map[[2]string]map[string]string{
		{"443", "80"}: {"a_named.group": "import g", "a_alike.port80": "import r-1"},
		{"443", "22"}: {"a_named.group": "import g"},
	} {
		got := searchedFor(t, "r-1",
			scripted{address: "a_named.group", id: "g", values: fields{"name": "g"}}, ruleFor(ports[0]), ruleFor(ports[1]))
		maps.DeleteFunc(got, func(_, verdict string) bool { return !strings.HasPrefix(verdict, "import") })
		if !maps.Equal(got, want) {
			t.Errorf("with the ports %v: got %v, want %v", ports, got, want)
		}
	}
}

func TestAnObjectIsKeptForASiblingThatCannotBeCheckedYet(t *testing.T) {
	waiting := ruleFor("80")
	waiting.takes["source"] = "a_token.unknown"
	got := searchedFor(t, "r-1", scripted{address: "a_named.group", id: "g", values: fields{"name": "g"}},
		scripted{address: "a_token.unknown"}, ruleFor("443"), waiting)
	if strings.HasPrefix(got["a_alike.port443"], "import") {
		t.Errorf("got %v", got)
	}
}

func TestASettingOfALostParentIsAdoptedWhileItsValueIsUnknown(t *testing.T) {
	for parent, want := range map[string]bool{"a_named.topic": true, "a_default_network.it": false} {
		s := searchedFor(t, "", scripted{address: parent, id: "t", values: fields{"name": "t"}},
			scripted{address: "random_id.new"},
			scripted{
				address: "a_setting.policy", id: "t", live: fields{"policy": "old"},
				takes: map[string]string{"topic_id": parent, "policy": "random_id.new"},
			})
		if (s["a_setting.policy"] == "import t") != want {
			t.Errorf("with %s: got %v", parent, s)
		}
	}
}

func TestAComputedAttributeOfANestedBlockDoesNotDelayTheSearch(t *testing.T) {
	got := searchedFor(t, "d-1", scripted{address: "a_named.bucket", id: "b", values: fields{"name": "b"}},
		scripted{
			address: "a_alike.cache", id: "d-1", values: fields{"size": "s"},
			takes: map[string]string{"origin.bucket": "a_named.bucket"}, computed: []string{"origin.timeout"},
		})
	if got["a_alike.cache"] != "import d-1" {
		t.Errorf("got %v", got)
	}
}

func TestASharedNetworkAloneIdentifiesNoObject(t *testing.T) {
	for network, want := range map[string]bool{"a_named.network": true, "a_default_network.it": false, "": false} {
		group := scripted{address: "a_alike.group", id: "g-1", values: fields{"size": "s", "vpc_id": "n"}}
		resources := []scripted{group}
		if network != "" {
			delete(group.values, "vpc_id")
			group.takes = map[string]string{"vpc_id": network}
			resources = []scripted{{address: network, id: "n", values: fields{"name": "n"}}, group}
		}
		if got := searchedFor(t, "g-1", resources...)[group.address]; (got == "import g-1") != want {
			t.Errorf("in the network %q: got %q", network, got)
		}
	}
}
