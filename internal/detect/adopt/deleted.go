package adopt

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/parallel"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// Causes returns the family's causes of apply-failed.
func Causes() []detect.Cause {
	return []detect.Cause{{
		Doc: "**A deleted secret still has the name.** AWS Secrets Manager keeps a deleted secret for up to " +
			"30 days. During that time the provider does not find the secret, and cannot create another secret " +
			"with the same name. This is an error as long as the plan creates a secret with that name.",
		Find: findHeldNames,
	}}
}

// quotedSecret finds the name in the error. Older providers give none.
var quotedSecret = regexp.MustCompile(`Secrets Manager Secret \(([^)]+)\)`)

// heldName returns the logged error which says that a deleted secret still has this name.
func (h logRecord) heldName(name attr.Value) (runlog.Diagnostic, bool) {
	for _, d := range h.errors {
		quoted := quotedSecret.FindStringSubmatch(d.Text())
		renamed := quoted != nil && !masked(quoted[1]) && quoted[1] != name.Text()
		if d.Mentions("already scheduled for deletion") && !renamed {
			return d, true
		}
	}
	return runlog.Diagnostic{}, false
}

func findHeldNames(_ context.Context, pass *detect.Pass, _ tfdiags.Diagnostics) []detect.Finding {
	var findings []detect.Finding
	log := readLog(pass.Log)
	for _, change := range pass.Plan.Changes {
		if change.Action != tfplan.Create {
			continue
		}
		if d, held := log.of(change.Address).heldName(change.After().Get("name")); held {
			logged := tfdiags.Logged(d)
			f := deletedSecret(change.Address, change.After(), "the log says: "+logged.Text())
			f.Subject = "awaits-deletion:" + change.Address.String()
			f.FromLog, f.Explains = true, detect.Explaining(logged)
			findings = append(findings, f)
		}
	}
	return findings
}

// findDeletedSecrets asks AWS about each secret that --adopt did not find, because the provider hides a deleted one.
func (x *search) findDeletedSecrets(ctx context.Context) []detect.Finding {
	unfound := lists.Where(x.creates, func(s *plannedCreate) bool {
		name := s.planned.Get("name")
		_, logged := s.logged.heldName(name)
		return x.Adopt && s.addr.Type == "aws_secretsmanager_secret" && s.match == nil && name.Text() != "" &&
			!logged && len(x.unsettled(s)) == 0
	})
	return slices.Concat(parallel.Map(unfound, detect.MaxConcurrent, func(s *plannedCreate) []detect.Finding {
		client, err := x.AWS(ctx, x.ProviderOf(s.addr))
		if err == nil {
			s.awaitsDeletion, err = client.SecretAwaitsDeletion(ctx, s.ownRegion().Text(), s.planned.Get("name").Text())
		}
		switch {
		case err != nil:
			const what = "for secrets that are scheduled for deletion"
			return []detect.Finding{detect.NotChecked("deleted-secrets", what, err)}
		case s.awaitsDeletion:
			return []detect.Finding{deletedSecret(s.addr, s.planned, "AWS has a deleted secret with this name")}
		}
		return nil
	})...)
}

func deletedSecret(addr addrs.Address, planned attr.Value, evidence string) detect.Finding {
	name := "NAME"
	if value := planned.Get("name"); value.Text() != "" && !value.IsSensitive() {
		name = value.Text()
	}
	command := func(words ...string) string {
		if region := planned.Get("region").Text(); region != "" {
			words = append(words, "--region", region)
		}
		return fix.Shell(append([]string{"aws", "secretsmanager"}, words...)...)
	}
	return detect.Finding{
		Address: addr, Severity: detect.Error, Title: "Name taken by a deleted secret",
		Summary:  fmt.Sprintf("a secret that is scheduled for deletion has the name of %s, so apply will fail", addr),
		Evidence: []string{evidence, "the provider cannot find or import a secret that is scheduled for deletion"},
		Sides:    detect.Sides{Config: "declared", State: "missing", Live: "awaits deletion"},
		Advice: fmt.Sprintf("To keep the secret and its value, restore it, and then import it with "+
			"`tfrepair --fix --adopt --allow review`:\n%s\n"+
			"To free the name and lose the value permanently, force the deletion, and then apply:\n%s",
			command("restore-secret", "--secret-id", name),
			command("delete-secret", "--secret-id", name, "--force-delete-without-recovery")),
	}
}
