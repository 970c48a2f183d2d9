package repair

import (
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform"
)

func TestAnImportBlockIsOfferedOnceAndSelectedByEitherKind(t *testing.T) {
	imports := fix.Fix{Kind: fix.KindImport, Steps: []fix.Step{
		fix.Import{Objects: []terraform.Import{{Address: named("a"), ID: "1"}}},
	}}
	block := imports.WithImportBlocks()
	block.Kind = fix.KindEdit
	forget := fix.Fix{Kind: fix.KindForget, Steps: []fix.Step{fix.Forget{}}}
	found := detect.Finding{Fixes: []fix.Fix{imports, block, forget}}
	snapshot := &terraform.Snapshot{Remote: &terraform.Remote{Name: "acme/app"}}
	snapshot.Engine.Version = "1.15.5"
	withoutApplies(&found, snapshot)

	f := offering("a")
	for _, offered := range found.Fixes {
		f.Offers = append(f.Offers, Offer{Kind: offered.Kind, fix: offered})
	}
	if len(f.Offers) != 2 {
		t.Fatalf("the offers are %+v", f.Offers)
	}
	for use, want := range map[fix.Kind]int{fix.KindImport: 0, fix.KindEdit: 0, fix.KindForget: 1} {
		if choice, ok, why := (Policy{Use: use}).Choose(&f); !ok || choice.Offer != want {
			t.Errorf("--use %s chooses %+v, want offer %d: %s", use, choice, want, why)
		}
	}
}
