package ui

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/progress"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

var noon = time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)

const (
	mountID = "vault-mount-orphaned:vault_jwt_auth_backend.backend"
	tokenID = "token-expired:grafana_service_account_token.terraform"
	etagID  = "kvs-etag-stale:aws_cloudfront_key_value_store.edge"
	driftID = "drift:vault_mount.kv"
)

func address(text string) addrs.Address {
	addr, err := addrs.ParseAddress(text)
	if err != nil {
		panic(err)
	}
	return addr
}

func finding(f detect.Finding, offers ...repair.Offer) repair.Finding {
	if !f.Address.IsZero() {
		f.Subject = f.Address.String()
	}
	return repair.Finding{Finding: f, Status: repair.StatusOpen, Offers: offers}
}

// sample has a finding of each shape that the app draws.
func sample() []repair.Finding {
	mount := address("vault_jwt_auth_backend.backend")
	return []repair.Finding{
		finding(detect.Finding{
			Rule: "vault-mount-orphaned", Severity: detect.Error, Address: mount,
			Location: addrs.Location{File: "main.tf", Line: 14},
			Title:    "Orphaned mount",
			Summary:  "auth/k8s/backend-1 is mounted in Vault but missing from state, so apply will fail",
			Sides: detect.Sides{
				Config: "jwt at auth/k8s/backend-1", State: "absent",
				Live: "mounted, no config; no roles, leases or aliases",
			},
			Evidence: []string{"the plan creates it", "Vault has a jwt mount there with no config"},
		},
			repair.Offer{Kind: fix.KindFinish, Title: "Write the config and import it",
				Imports: []terraform.Import{{Address: mount, ID: "k8s/backend-1"}},
				Steps: []string{
					"vault write auth/k8s/backend-1/config jwks_url=https://example.test/jwks",
					"terraform import vault_jwt_auth_backend.backend k8s/backend-1",
				}},
			repair.Offer{
				Kind: fix.KindPark, Title: "Move it aside",
				Steps: []string{"vault auth move auth/k8s/backend-1 auth/parked"},
			},
			repair.Offer{
				Kind: fix.KindCleanup, Risk: fix.Destructive, Title: "Disable it",
				Steps: []string{"vault auth disable k8s/backend-1"},
			},
		),
		finding(detect.Finding{
			Rule: "token-expired", Severity: detect.Error, Address: address("grafana_service_account_token.terraform"),
			Title: "Token expired 3 days ago", Summary: "the token has expired, so the plan cannot run",
			Chain: []string{
				"grafana_service_account_token.terraform", "configures provider grafana.stack",
				"blocks grafana_folder.ops and grafana_dashboard.overview",
			},
		}, repair.Offer{
			Kind: fix.KindRotate, Title: "Replace the token",
			Steps: []string{"terraform apply -replace=grafana_service_account_token.terraform"},
		}),
		finding(detect.Finding{
			Rule: "drift", Severity: detect.Warning, Address: address("vault_mount.kv"),
			Location: addrs.Location{File: "kv.tf", Line: 3},
			Title:    "Changed outside Terraform", Summary: "the next apply would undo an outside change",
			Attributes: []detect.Attribute{{Name: "description", Config: `"app secrets"`, State: `"app secrets"`,
				Live: `"do not touch"`}, {Name: "max_lease_ttl_seconds", State: "3600", Live: "60"}},
		}, repair.Offer{
			Kind: fix.KindEdit, Risk: fix.Review, Title: "Keep the outside change", Steps: []string{"edit kv.tf"},
		}),
		finding(detect.Finding{
			Rule: "kvs-etag-stale", Severity: detect.Warning, Address: address("aws_cloudfront_key_value_store.edge"),
			Title: "Stale etag", Summary: "the etag in state is not the live one",
		}, repair.Offer{
			Kind: fix.KindRefresh, Title: "Refresh the store", Steps: []string{"terraform apply -refresh-only"},
		}),
		finding(detect.Finding{
			Rule: detect.Unchecked, Subject: "audit", Severity: detect.Warning, Title: "Audit devices not checked",
			Summary: "could not check audit devices", Evidence: []string{"permission denied"},
			Advice: "Add this to the token's policy:\npath \"sys/audit\" {\n  capabilities = [\"read\", \"sudo\"]\n}",
		}),
	}
}

// fakeSession repairs whatever it is asked to, and records what that was.
type fakeSession struct {
	findings []repair.Finding
	missing  []*tfconfig.Variable
	repairs  []repair.Repair
	plan     *repair.Plan
	dir      string

	// Hooks, called on the task's goroutine.
	onScan func(ctx context.Context, early func([]repair.Finding)) error
	onJob  func(*executor.Job) // as it is previewed
	onRun  func(context.Context, *executor.Job) error

	undoErr, ignoreErr, assignErr, editErr error

	mu       sync.Mutex
	calls    []string
	choices  []repair.Choice // of the last preview
	assigned map[string]string
}

func (s *fakeSession) record(call string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, call)
}

func (s *fakeSession) called(call string) (times int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.calls {
		if c == call {
			times++
		}
	}
	return times
}

func (s *fakeSession) Describe() *repair.Diagnosis {
	return &repair.Diagnosis{
		Dir: s.dir, Workspace: "prod", Backend: "s3", Engine: terraform.Engine{Name: "terraform", Version: "1.15.5"},
	}
}

func (s *fakeSession) diagnosis() *repair.Diagnosis {
	d := s.Describe()
	d.Findings, d.Pending = slices.Clone(s.findings), &tfplan.Pending{Add: 1}
	d.MissingVariables = slices.DeleteFunc(slices.Clone(s.missing), func(v *tfconfig.Variable) bool {
		return s.assigned[v.Name] != ""
	})
	return d
}

func (s *fakeSession) finding(id string) *repair.Finding {
	return (&repair.Diagnosis{Findings: s.findings}).Finding(id)
}

func (s *fakeSession) Scan(ctx context.Context, early func([]repair.Finding)) (*repair.Diagnosis, error) {
	s.record("scan")
	if s.onScan != nil {
		if err := s.onScan(ctx, early); err != nil {
			return nil, err
		}
	}
	return s.diagnosis(), nil
}

func (s *fakeSession) Preview(_ context.Context, choices []repair.Choice) (*executor.Preview, error) {
	s.choices = choices
	preview := &executor.Preview{}
	for _, choice := range choices {
		f := s.finding(choice.Finding)
		offer := f.Offers[choice.Offer] // a choice by attribute gets the first
		job := &executor.Job{
			Finding: choice.Finding, Fix: fix.Fix{Kind: offer.Kind, Title: offer.Title},
			Risk: offer.Risk, Commands: offer.Steps,
			Changes: []executor.Change{{Subject: f.Subject, Action: "import"}},
			Undo:    []string{"terraform state rm " + f.Subject},
		}
		if s.onJob != nil {
			s.onJob(job)
		}
		if job.Risk > choice.Limit {
			job.Refusal = executor.RiskError{Risk: job.Risk}
		}
		preview.Jobs, preview.Diffs = append(preview.Jobs, job), append(preview.Diffs, job.Diffs...)
	}
	return preview, nil
}

func (s *fakeSession) Run(ctx context.Context, preview *executor.Preview, typed []string) (*repair.Diagnosis, error) {
	if !slices.Equal(typed, repair.NamesToConfirm(preview)) {
		return s.diagnosis(), repair.ErrNotNamed
	}
	s.record("run")
	for _, job := range preview.Runnable() {
		f := s.finding(job.Finding)
		progress.Say(ctx, progress.StepStarted, job.Commands[0])
		progress.Say(ctx, progress.Output, f.Subject+": Importing...")
		job.Ran = true
		if s.onRun != nil {
			job.Err = s.onRun(ctx, job)
		}
		if job.Err != nil {
			progress.Say(ctx, progress.StepFailed, job.Err.Error())
			f.Status, f.Reason = repair.StatusFailed, job.Err.Error()
			continue
		}
		progress.Say(ctx, progress.StepDone, job.Commands[0])
		f.Status, f.Applied = repair.StatusFixed,
			&repair.Applied{Kind: job.Fix.Kind, Title: job.Fix.Title, JournalID: "r1", Undo: job.Undo}
		s.repairs = append(s.repairs, repair.Repair{BackupPath: "/state/r1/backup.tfstate", Entry: &journal.Entry{
			ID: "r1", Time: noon.Add(-5 * time.Minute), Status: journal.Done,
			Fixes: []*journal.Fix{{
				Finding: job.Finding, Title: job.Fix.Title,
				Steps: []*journal.Step{{Commands: job.Commands, Status: journal.Done, Inverse: &journal.Inverse{}}},
			}},
		}})
	}
	return s.diagnosis(), ctx.Err()
}

func (s *fakeSession) Plan(context.Context) (*repair.Plan, error) {
	s.record("plan")
	if s.plan == nil {
		return nil, repair.ErrNoPlan
	}
	return s.plan, nil
}

func (s *fakeSession) History() ([]repair.Repair, error) { return s.repairs, nil }

func (s *fakeSession) PreviewUndo(_ context.Context, id string) (*executor.Preview, error) {
	i := slices.IndexFunc(s.repairs, func(r repair.Repair) bool { return r.ID == id })
	if s.undoErr != nil || i < 0 {
		return nil, errors.Join(s.undoErr, errors.New("no undo"))
	}
	f := s.finding(s.repairs[i].Fixes[0].Finding)
	return &executor.Preview{Undoes: s.repairs[i].Entry, Jobs: []*executor.Job{{
		Finding: f.ID(), Fix: fix.Fix{Title: "Undo: " + f.Applied.Title}, Risk: fix.Review,
		Commands: f.Applied.Undo, Changes: []executor.Change{{Subject: f.Subject, Action: "forget"}},
	}}}, nil
}

func (s *fakeSession) Undo(_ context.Context, preview *executor.Preview) error {
	s.record("undo")
	job := preview.Jobs[0]
	f := s.finding(job.Finding)
	job.Ran, job.JournalID, f.Status, f.Applied = true, "r2", repair.StatusOpen, nil
	return nil
}

func (s *fakeSession) Assign(name, value string) error {
	if s.assigned == nil {
		s.assigned = map[string]string{}
	}
	if s.assignErr == nil {
		s.assigned[name] = value
	}
	return s.assignErr
}

func (s *fakeSession) Ignore(id, reason string) (*repair.Diagnosis, string, error) {
	if s.ignoreErr != nil {
		return nil, "", s.ignoreErr
	}
	f := s.finding(id)
	f.Status, f.Reason = repair.StatusIgnored, reason
	return s.diagnosis(), ".tfrepair.hcl", nil
}

func (s *fakeSession) Editable(string) error { return s.editErr }

func (s *fakeSession) Close() error {
	s.record("close")
	return nil
}

func (s *fakeSession) root(name string) *root {
	return newRoot(name, func(context.Context) (session, error) { return s, nil })
}

// A gate holds a task at a point until the test lets it go on.
type gate struct{ reached, opened chan struct{} }

func newGate() gate { return gate{make(chan struct{}, 100), make(chan struct{})} }

func (g gate) hold() {
	g.reached <- struct{}{}
	<-g.opened
}

func (g gate) open() { close(g.opened) }
