package statefile

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
)

// stateOf writes a state with an object for each "name=id".
func stateOf(lineage string, serial int, objects ...string) string {
	for i, object := range objects {
		name, id, _ := strings.Cut(object, "=")
		objects[i] = fmt.Sprintf(`{"mode":"managed","type":"x","name":%q,"instances":[{"attributes":{"id":%q}}]}`, name,
			id)
	}
	return fmt.Sprintf(`{"version":4,"serial":%d,"lineage":%q,"resources":[%s]}`, serial, lineage,
		strings.Join(objects, ","))
}

func TestUnsaved(t *testing.T) {
	const restore = "review: terraform state push errored.tfstate; # move errored.tfstate out of the project"
	replacing := strings.Replace(stateOf("l", 2, "a=2"), `"instances":[`,
		`"instances":[{"deposed":"d","attributes":{"id":"1"}},`, 1)
	password := func(state, result string) string {
		return strings.Replace(state, `"id":"none"`, `"id":"none","result":"`+result+`"`, 1)
	}
	for _, tt := range []struct{ name, backend, file, said, fixes string }{
		{"written since", stateOf("l", 2, "a=1"), stateOf("l", 2, "a=1", "b=2"), "written since", restore},
		{"half a replacement", stateOf("l", 1, "a=1"), replacing, `only the file has x.a (id "2")`, restore},
		{
			"half a replacement, and written since", stateOf("l", 2, "a=1"), replacing,
			"another object at the same address", "",
		},
		{"gains", stateOf("l", 1, "a=1"), stateOf("l", 2, "a=1", "b=2"), "only the file has x.b", restore},
		{"first apply", stateOf("made up", 0), stateOf("l", 1, "a=1"), "1 object", restore},
		{
			"created a second time", stateOf("l", 2, "a=2"), stateOf("l", 2, "a=1"),
			`only the backend has x.a (id "2")`, "",
		},
		{"emptied state of another lineage", stateOf("k", 5), stateOf("l", 1, "a=1"), "another state", ""},
		{
			"a higher serial, but other values", password(stateOf("l", 2, "a=none"), "later"),
			stateOf("l", 3, "a=none", "b=2"), "the backend differ in x.a", restore,
		},
		{
			"a rotation that no ID shows", stateOf("l", 1, "a=none"), password(stateOf("l", 2, "a=none"), "new"),
			"the backend differ in x.a", "",
		},
		{"cut short", stateOf("l", 1), "{", "could not check", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			dir := t.TempDir()
			detecttest.Write(t, dir, erroredState, tt.file)
			findings := detecttest.Run(t, unsavedRule,
				detecttest.PassOf(t, dir, runner.Recording{State: []byte(tt.backend)}))
			detecttest.WantOffers(t, findings, map[string]string{erroredState: tt.fixes})
			detecttest.WantSaid(t, findings[erroredState], tt.said)
		})
	}
}

func TestEmptyLocalState(t *testing.T) {
	for _, tt := range []struct {
		name, state, backup string
		want                map[string]string
	}{
		{"never applied", "", "", map[string]string{}},
		{"destroyed", stateOf("l", 2), stateOf("l", 1, "a=1"), map[string]string{}},
		{"backup is damaged too", "", "{", map[string]string{"default": ""}},
		{
			"good backup", "", stateOf("l", 1, "a=1"),
			map[string]string{"default": "review: # keep the damaged state file, and copy terraform.tfstate.backup over it"},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			dir := t.TempDir()
			detecttest.Write(t, dir, "terraform.tfstate", tt.state)
			detecttest.Write(t, dir, "terraform.tfstate.backup", tt.backup)
			detecttest.WantOffers(t, detecttest.Run(t, corruptRule,
				detecttest.PassOf(t, dir, runner.Recording{State: []byte(tt.state)})), tt.want)
		})
	}
}

func TestDigestOfADeletedState(t *testing.T) {
	pass := detecttest.PassOf(t, t.TempDir(), runner.Recording{})
	pass.Backend.Settings, pass.Workspace = detecttest.Value(t,
		`{"bucket":"b","key":"k","dynamodb_table":"t","region":"eu-west-1"}`), "prod"
	finding := wrongDigest(pass, tfdiags.Diagnostic{
		Detail: "Calculated checksum: \nStored checksum:     " + strings.Repeat("a", 32),
	})
	detecttest.WantSaid(t, finding, "the object is missing or empty")
	detecttest.WantSaid(t, finding,
		`aws dynamodb delete-item --table-name t --key '{"LockID":{"S":"b/env:/prod/k-md5"}}' --region eu-west-1`)
}

func TestLoggedLockByBackend(t *testing.T) {
	const refusal = "Error: Error acquiring the state lock\n\nError message: held\n"
	const onHTTP = "Error: Error acquiring the state lock\n\nError message: HTTP remote state already locked: ID="
	const record = "Lock Info:\n  ID:        1234\n  Path:      \n  Operation: OperationTypeApply\n  Who:       ci@runner 7\n" +
		"  Version:   1.5.7\n  Created:   2020-01-02 03:04:05.678 +0000 UTC\n  Info:      \n"
	for _, tt := range []struct {
		backend, log, said string
		want               map[string]string
	}{
		{
			"oss", refusal + record, "ci@runner 7 since 2020-01-02 03:04:05 UTC",
			map[string]string{"default": "destructive: terraform force-unlock 1234"},
		},
		{"consul", refusal + record, "3 days ago", map[string]string{"default": ""}},
		{"pg", refusal + record, "locked by another run", map[string]string{"default": ""}},
		{"cloud", refusal + record, "locked by another run", map[string]string{"default": ""}},
		{"http", refusal + record, "locked by another run", map[string]string{"default": ""}},
		{"http", onHTTP + "\n" + record, "locked by another run", map[string]string{"default": ""}},
		{
			"http", onHTTP + "5678\n" + record, "locked by another run",
			map[string]string{"default": "destructive: terraform force-unlock 5678"},
		},
		{
			"http", onHTTP + "1234\n" + record, "ci@runner 7",
			map[string]string{"default": "destructive: terraform force-unlock 1234"},
		},
		{"oss", refusal, "", map[string]string{}},
	} {
		pass := detecttest.PassOf(t, t.TempDir(), runner.Recording{})
		pass.Backend.Type, pass.Now = tt.backend, time.Date(2020, 1, 5, 12, 0, 0, 0, time.UTC)
		var err error
		pass.Log, err = runlog.Read(strings.NewReader(tt.log))
		if err != nil {
			t.Fatal(err)
		}
		findings := detecttest.Run(t, lockedRule, pass)
		detecttest.WantOffers(t, findings, tt.want)
		detecttest.WantSaid(t, findings["default"], tt.said)
	}
}
