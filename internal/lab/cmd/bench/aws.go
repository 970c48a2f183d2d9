package main

import "tfrepair/internal/lab"

// awsConfig has 40 resources.
const awsConfig = `
provider "aws" {
  region            = "us-east-1"
  s3_use_path_style = true
}

resource "aws_s3_bucket" "files" {
  count  = 8
  bucket = "files-${count.index}"
}

resource "aws_iam_role" "app" {
  count = 8
  name  = "app-${count.index}"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
}

resource "aws_ssm_parameter" "password" {
  count = 8
  name  = "/app/password-${count.index}"
  type  = "SecureString"
  value = "not-a-real-password-${count.index}"
}

resource "aws_sns_topic" "events" {
  count = 8
  name  = "events-${count.index}"
}

resource "aws_cloudwatch_log_group" "app" {
  count = 7
  name  = "app-${count.index}"
}

resource "aws_cloudwatch_log_group" "audit" {
  name = "audit"
}
`

// awsChanges makes two creates and one update pending.
var awsChanges = lab.Files{
	"pending.tf":          "resource \"aws_sns_topic\" \"new\" {\n  count = 2\n  name  = \"new-${count.index}\"\n}\n",
	"pending_override.tf": `resource "aws_cloudwatch_log_group" "audit" { retention_in_days = 30 }`,
}

// awsStack returns a healthy stack on the AWS provider as it was released, with moto as AWS.
// An ordinary stack of the lab applies the configuration, because that is many times faster.
func (b *bench) awsStack() *lab.Stack {
	if b.aws == nil {
		moto := lab.StartMoto(b.t)
		quick := lab.NewStack(b.t, lab.Main(awsConfig), moto)
		quick.Apply()
		quick.Apply("-refresh-only")
		b.aws = b.newStack(lab.Files{"main.tf": awsConfig, "terraform.tfstate": quick.Read("terraform.tfstate")}, moto)
	}
	return b.aws
}
