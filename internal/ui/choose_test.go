package ui

import (
	"context"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/repair"
)

func driftedDeployment() *fakeSession {
	const container = "spec.0.template.0.spec.0.container.0."
	return &fakeSession{findings: []repair.Finding{finding(detect.Finding{
		Rule: "drift", Severity: detect.Warning, Address: address("kubernetes_deployment_v1.web"), Title: "Drift",
		Attributes: []detect.Attribute{
			{
				Name: container + "env", Config: `[{"name":"MODE"}]`, State: `[{"name":"MODE"}]`,
				Live: `[{"name":"MODE"},{"name":"DEBUG"}]`, Came: []string{`{"name":"DEBUG"}`},
			},
			{Name: container + "image", Config: `"web:1"`, State: `"web:1"`, Live: `"web:hotfix"`},
			{Name: "spec.0.replicas", Config: `"2"`, State: `"2"`, Live: `"5"`},
		},
		Evidence:    []string{container + `env: gained {"name":"DEBUG"}`},
		ByAttribute: func(context.Context, []fix.Kind) (fix.Fix, error) { return fix.Fix{}, nil },
	}, repair.Offer{Kind: fix.KindApply, Risk: fix.Review, Title: "Undo the change"})}}
}

func TestAListIsShownAsTheItemsThatCame(t *testing.T) {
	d := diagnose(t, driftedDeployment())
	d.resize(160, 50)
	d.want(`Gained  {"name":"DEBUG"}`)
	d.wantNo("MODE", "env: gained")
}

func TestOnePreviewHasAChoiceForEachAttribute(t *testing.T) {
	s := driftedDeployment()
	d := diagnose(t, s)
	d.press("b", "down", "tab", "down", "tab", "tab")
	d.golden("choose")
	d.press("enter")
	wantEqual(t, "the choices", []repair.Choice{{
		Finding: "drift:kubernetes_deployment_v1.web", Limit: fix.Destructive,
		Attributes: []fix.Kind{fix.KindApply, fix.KindEdit, fix.KindIgnore},
	}}, s.choices)
	d.press("esc")
	d.want("[keep]", "[ignore]")
}

func TestLongValuesCanBeCompared(t *testing.T) {
	s := driftedDeployment()
	s.findings[0].Attributes = s.findings[0].Attributes[1:]
	image := &s.findings[0].Attributes[0]
	name := func(tag string) string { return `"registry.example.test/platform/orders/web:` + tag + `/linux/amd64"` }
	image.Config, image.State, image.Live = name("stable"), name("stable"), name("hotfix")
	d := diagnose(t, s)
	d.resize(160, 50)
	d.want(image.Config, image.Live)
	d.resize(60, 24)
	d.press("b")
	d.want("stable", "hotfix")
}
