package drift_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestARoleAndItsGrantStopFighting(t *testing.T) {
	t.Parallel()
	const alice, ro = "diff-perpetual:postgresql_role.alice", "diff-perpetual:postgresql_role.ro"
	pg := lab.StartPostgres(t)
	s := lab.NewStack(t, pg, lab.Main(postgresql+`
resource "postgresql_role" "ro" {
  name        = "ro"
  valid_until = "2030-01-01T00:00:00Z"
}
resource "postgresql_role" "alice" { name = "alice" }
resource "postgresql_grant_role" "g" {
  role       = postgresql_role.alice.name
  grant_role = postgresql_role.ro.name
}`))
	s.Apply()
	report := s.Fix("--allow", "review").Want(0).WantFixed(alice, "ignore").WantFixed(ro, "edit")
	lab.WantEqual(t, "the number of findings", len(report.Findings()), 2)
	wantReported(t, report.Finding(alice), "postgresql_role.alice", "postgresql_grant_role.g")
	wantReported(t, report.Finding(ro), `"2030-01-01 00:00:00+00"`)
	lab.WantEqual(t, "the membership", pg.Query("SELECT pg_has_role('alice', 'ro', 'member')"), "t")
	s.WantPlan(nil)
}

const groupAndMembers = `
resource "vault_identity_entity" "u" { name = "demo" }
resource "vault_identity_group" "g" { name = "demo" }
resource "vault_identity_group_member_entity_ids" "m" {
  group_id          = vault_identity_group.g.id
  member_entity_ids = [vault_identity_entity.u.id]
}`

func TestAGroupAndItsMembersAreNamedAfterEitherApply(t *testing.T) {
	t.Parallel()
	const id, members = "diff-perpetual:vault_identity_group.g", "vault_identity_group_member_entity_ids.m"
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, lab.Main(groupAndMembers))
	s.Apply()
	wantReported(t, s.Check().Want(0, id).WantOffer(id, "ignore", "review").Finding(id), members)
	s.Apply() // which empties the group
	wantReported(t, s.Fix("--allow", "review").Want(0).WantFixed(id, "ignore").Finding(id), members)
	lab.WantEqual(t, "the members", vault.Read("identity/group/name/demo")["member_entity_ids"],
		any([]any{s.State().Attr("vault_identity_entity.u", "id")}))
	s.WantPlan(nil)
}

func TestARewrittenDurationAndATimestampConverge(t *testing.T) {
	t.Parallel()
	const role, entity = "diff-perpetual:vault_pki_secret_backend_role.r", "diff-perpetual:vault_identity_entity.e"
	s := lab.NewStack(t, lab.StartVault(t), lab.Main(`locals {
  stamp = { updated = timestamp() }
}
resource "vault_mount" "pki" {
  path = "demo"
  type = "pki"
}
resource "vault_pki_secret_backend_role" "r" {
  backend = vault_mount.pki.path
  name    = "web"
  max_ttl = "24h"
}
resource "vault_identity_entity" "e" {
  name     = "e"
  metadata = merge(local.stamp, { team = "core" })
}`))
	s.Apply()
	report := s.Fix("--allow", "review").Want(0).WantFixed(role, "edit").WantFixed(entity, "ignore")
	wantReported(t, report.Finding(entity), "timestamp() at main.tf:2")
	for _, text := range []string{`max_ttl = "86400"`, `ignore_changes = [metadata["updated"]]`} {
		if !strings.Contains(s.Read("main.tf"), text) {
			t.Errorf("main.tf lacks %s:\n%s", text, s.Read("main.tf"))
		}
	}
	s.WantPlan(nil)
}

// Only an apply can show this conflict, because the two resources have no attribute in common.
func TestAFixThatMovesTheDiffIsNotFixed(t *testing.T) {
	t.Parallel()
	const id = "drift:vault_policy.p"
	s := lab.NewStack(t, lab.StartVault(t), lab.Main(`
resource "vault_policy" "p" {
  name   = "p"
  policy = "# one"
}
resource "vault_generic_endpoint" "p" {
  path                 = "sys/policies/acl/${vault_policy.p.name}"
  data_json            = jsonencode({ policy = "# two" })
  ignore_absent_fields = true
}`))
	s.Apply()
	s.ClearCalls()
	finding := s.Fix("--allow", "review").Finding(id)
	lab.WantEqual(t, "the status", finding.Status, "failed")
	wantReported(t, finding, "moved the diff to vault_generic_endpoint.p")
	lab.WantEqual(t, "the applies", len(s.Calls("apply")), 1)
}

func TestAGroupAndItsRuleAreNamedAfterEitherApply(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	const id, rule = "diff-perpetual:aws_security_group.g", "aws_security_group_rule.r"
	s := lab.NewStack(t, lab.StartMoto(t), lab.Main(`
resource "aws_vpc" "v" { cidr_block = "10.0.0.0/16" }
resource "aws_security_group" "g" {
  vpc_id = aws_vpc.v.id
  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }
}
resource "aws_security_group_rule" "r" {
  security_group_id = aws_security_group.g.id
  type              = "ingress"
  from_port         = 22
  to_port           = 22
  protocol          = "tcp"
  cidr_blocks       = ["10.1.0.0/16"]
}`))
	for range 2 { // the second apply removes the rule
		s.Apply()
		wantReported(t, s.Check().Want(0, id).Finding(id), rule)
	}
	s.Fix("--allow", "review", "--use", "ignore").WantFixed(id, "ignore")
	s.Apply()
	s.WantPlan(nil)
}
