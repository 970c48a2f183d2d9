package state_test

import (
	"testing"

	"tfrepair/internal/lab"
)

// The AWS provider causes the most harmless changes during a refresh: it fills in defaults, rewrites policies, and
// copies tags to tags_all.
func testAWSDrift(t *testing.T, moto *lab.Moto) {
	const id = "drift:aws_dynamodb_table.orders"
	s := lab.NewStack(t, moto, lab.Main(`
provider "aws" {
  region = "us-east-1"
  default_tags {
    tags = { Stack = "shop" }
  }
}
resource "aws_dynamodb_table" "orders" {
  name         = "orders"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  tags         = { Owner = "ann" }
  attribute {
    name = "id"
    type = "S"
  }
}
resource "aws_iam_role" "app" {
  name = "app"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = ["sts:AssumeRole"], Principal = { Service = ["ec2.amazonaws.com"] } }]
  })
}
resource "aws_iam_role_policy" "app" {
  role   = aws_iam_role.app.id
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }] })
}`))
	s.Apply()
	if len(s.Plan().Drift) == 0 {
		t.Error("the first refresh has no noise to filter")
	}
	moto.DynamoDB("TagResource", `{"ResourceArn": "`+s.State().Attr("aws_dynamodb_table.orders",
		"arn")+`", "Tags": [{"Key": "Scanned", "Value": "yes"}]}`)
	s.Replace("main.tf", `"aws_iam_role" "app"`, `"aws_iam_role" "service"`)
	s.Replace("main.tf", "aws_iam_role.app.id", "aws_iam_role.service.id")
	s.Replace("main.tf", `"aws_iam_role_policy" "app"`, `"aws_iam_role_policy" "service"`)

	report := s.Fix("--allow", "review", "--use", "edit").Want(0).WantFixed(id, "edit").
		WantFixed("resource-renamed:aws_iam_role.app", "edit").
		WantFixed("resource-renamed:aws_iam_role_policy.app", "edit")
	lab.WantEqual(t, "the number of findings", len(report.Findings()), 3)
	lab.WantEqual(t, "the number of drifted attributes", len(report.Finding(id).Evidence), 1)
	s.WantPlan(lab.Changes{"aws_iam_role.service": "move", "aws_iam_role_policy.service": "move"})
}
