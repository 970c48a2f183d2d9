package credential

import (
	"strings"
	"testing"

	"tfrepair/internal/detect/detecttest"
)

// recordedAs returns the recorded certificate, which has expired, as another type of the catalogue.
func recordedAs(resourceType, dateArgument string, edits ...string) scene {
	return scene{
		recording: "fixed-date", env: rootLogin,
		edits: append(edits, "vault_pki_secret_backend_cert", resourceType, "not_after", dateArgument),
	}
}

func TestADateThatChangesInPlaceReplacesNothing(t *testing.T) {
	appSync := func(edits ...string) scene { return recordedAs("aws_appsync_api_key", "expires", edits...) }
	lifecycle := func(setting string) scene {
		return appSync(`backend     = "pki"`, "lifecycle { "+setting+" }")
	}
	for name, tt := range map[string]struct {
		scene
		edits, replaces bool
	}{
		"AppSync":             {appSync(), true, false},
		"Cloudflare":          {recordedAs("cloudflare_api_token", "expires_on"), true, false},
		"no date is set":      {appSync(`not_after   = "`, `# "`), true, false},
		"prevent_destroy":     {lifecycle("prevent_destroy = true"), true, false},
		"the date is ignored": {lifecycle("ignore_changes = [expires]"), true, true},
		"the date is moved already": {
			appSync(
				`not_after   = "20`, `expires = "21`, `["no-op"]`, `["update"]`,
				`"after_unknown":{}`, `"after_unknown":{"expires":true}`,
			),
			false, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			pass := tt.pass(t)
			findings := detecttest.RunAll(t, pass, Rules()[1])
			if len(findings) != 1 {
				t.Fatalf("got %d findings, want one", len(findings))
			}
			offer := detecttest.Offers(findings[0])
			edits, replaces := strings.Contains(offer, "edit main.tf"), strings.Contains(offer, "-replace=")
			applies := strings.HasPrefix(offer, "review: ") && strings.Contains(offer, "-target=")
			if !applies || edits != tt.edits || replaces != tt.replaces {
				t.Errorf("the fix is %q", offer)
			}
		})
	}
}

func TestAKeyForOneUseIsSpentNotExpired(t *testing.T) {
	key := func(flags string) scene {
		return recordedAs("tailscale_tailnet_key", "expires_at", `"common_name":`, flags+`,"common_name":`)
	}
	check(t, map[string]expectation{
		"used": {scene: key(`"invalid":true,"reusable":false`)},
		"reusable": {
			scene: key(`"invalid":true,"reusable":true`),
			want:  []string{"warning token-expired tailscale_tailnet_key.web rotate review"},
		},
	})
}
