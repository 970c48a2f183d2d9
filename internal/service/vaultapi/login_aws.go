package vaultapi

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"tfrepair/internal/attr"
)

// genericAWSProof is awsProof for auth_login with method "aws", which searches more places for a region than
// auth_login_aws does. Vault may accept only that region's STS.
func genericAWSProof(ctx context.Context, block provider) (attr.Value, error) {
	if namedAWSRegion(block) == "" {
		block.settings = block.settings.With("aws_region", attr.String(machineAWSRegion(ctx, block)))
	}
	return awsProof(ctx, block)
}

func namedAWSRegion(block provider) string {
	return cmp.Or(block.text("aws_region", "AWS_REGION"), block.getenv("AWS_DEFAULT_REGION"))
}

// machineAWSRegion returns the region of the shared configuration, or else that of
// the EC2 instance. Like the provider, it takes any failure to mean that there is none.
func machineAWSRegion(ctx context.Context, block provider) string {
	shared := func(variable, name string) []string {
		home := cmp.Or(block.getenv("HOME"), block.getenv("USERPROFILE"))
		return []string{cmp.Or(block.resolve(block.getenv(variable)), filepath.Join(home, ".aws", name))}
	}
	cfg, err := awsconfig.LoadDefaultConfig(ctx,
		awsconfig.WithSharedConfigProfile(cmp.Or(block.getenv("AWS_PROFILE"), block.getenv("AWS_DEFAULT_PROFILE"))),
		awsconfig.WithSharedConfigFiles(shared("AWS_CONFIG_FILE", "config")),
		awsconfig.WithSharedCredentialsFiles(shared("AWS_SHARED_CREDENTIALS_FILE", "credentials")),
		awsconfig.WithEC2IMDSEndpoint(block.getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT")))
	if err != nil || cfg.Region != "" || strings.EqualFold(block.getenv("AWS_EC2_METADATA_DISABLED"), "true") {
		return cfg.Region
	}
	instance, err := imds.NewFromConfig(cfg).GetRegion(ctx, nil)
	if err != nil {
		return ""
	}
	return instance.Region
}

// awsProof signs a GetCallerIdentity request, which Vault forwards to AWS to
// learn who is logging in.
func awsProof(ctx context.Context, block provider) (attr.Value, error) {
	const body = "Action=GetCallerIdentity&Version=2011-06-15"
	region := cmp.Or(namedAWSRegion(block), "us-east-1")
	endpoint := cmp.Or(block.settings.Get("aws_sts_endpoint").Text(), "https://sts."+region+".amazonaws.com")
	keys, err := awsCredentials(ctx, block, region, endpoint)
	if err != nil {
		return attr.Value{}, fmt.Errorf("finding AWS credentials: %w", err)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, strings.NewReader(body))
	if err != nil {
		return attr.Value{}, err
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded; charset=utf-8")
	if id := block.settings.Get("header_value").Text(); id != "" {
		req.Header.Set("X-Vault-AWS-IAM-Server-ID", id)
	}
	sum := sha256.Sum256([]byte(body))
	err = v4.NewSigner().SignHTTP(ctx, keys, req, hex.EncodeToString(sum[:]), "sts", region, time.Now())
	if err != nil {
		return attr.Value{}, err
	}
	headers, err := json.Marshal(req.Header)
	encode := base64.StdEncoding.EncodeToString
	return attr.Object(map[string]attr.Value{
		"iam_http_request_method": attr.String(req.Method),
		"iam_request_url":         attr.String(encode([]byte(endpoint))),
		"iam_request_body":        attr.String(encode([]byte(body))),
		"iam_request_headers":     sensitive(encode(headers)),
	}), err
}

func awsCredentials(ctx context.Context, block provider, region, endpoint string) (aws.Credentials, error) {
	role := block.text("aws_role_arn", "AWS_ROLE_ARN")
	session := cmp.Or(block.text("aws_role_session_name", "AWS_ROLE_SESSION_NAME"), "tfrepair")
	options := sts.Options{Region: region, BaseEndpoint: &endpoint}
	if file := block.file("aws_web_identity_token_file", "AWS_WEB_IDENTITY_TOKEN_FILE"); file != "" && role != "" {
		named := func(o *stscreds.WebIdentityRoleOptions) { o.RoleSessionName = session }
		token := stscreds.IdentityTokenFile(file)
		return stscreds.NewWebIdentityRoleProvider(sts.New(options), role, token, named).Retrieve(ctx)
	}
	source, err := awsSource(ctx, block, region)
	if err != nil {
		return aws.Credentials{}, err
	}
	if role == "" {
		return source.Retrieve(ctx)
	}
	options.Credentials = source
	named := func(o *stscreds.AssumeRoleOptions) { o.RoleSessionName = session }
	return stscreds.NewAssumeRoleProvider(sts.New(options), role, named).Retrieve(ctx)
}

// awsSource returns the keys that the block names, or else the SDK's own chain.
func awsSource(ctx context.Context, block provider, region string) (aws.CredentialsProvider, error) {
	if id := block.text("aws_access_key_id", "AWS_ACCESS_KEY_ID"); id != "" {
		return credentials.NewStaticCredentialsProvider(id,
			block.text("aws_secret_access_key", "AWS_SECRET_ACCESS_KEY"),
			block.text("aws_session_token", "AWS_SESSION_TOKEN")), nil
	}
	options := []func(*awsconfig.LoadOptions) error{
		awsconfig.WithRegion(region),
		awsconfig.WithSharedConfigProfile(block.text("aws_profile", "AWS_PROFILE")),
	}
	if file := block.file("aws_shared_credentials_file", "AWS_SHARED_CREDENTIALS_FILE"); file != "" {
		options = append(options, awsconfig.WithSharedCredentialsFiles([]string{file}))
	}
	chain, err := awsconfig.LoadDefaultConfig(ctx, options...)
	return chain.Credentials, err
}
