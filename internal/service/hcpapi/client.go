// Package hcpapi is the client of one workspace on HCP Terraform or Terraform Enterprise.
// The only runs that it can start are speculative, and it cannot apply a run or create a workspace.
package hcpapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	tfe "github.com/hashicorp/go-tfe"
	svchost "github.com/hashicorp/terraform-svchost"

	"tfrepair/internal/service/httpapi"
)

// maxAnswer is the largest answer that is read, in bytes. It may be a whole state or a plan.
const maxAnswer = 1 << 30

// A Client talks to one host, as one user or team.
type Client struct {
	api  *tfe.Client
	host string
}

// Connect finds the token and the API of a host, as the CLI does.
func Connect(ctx context.Context, s httpapi.Settings, hostname string, configured Credentials) (*Client, error) {
	host, err := svchost.ForComparison(hostname)
	if err != nil {
		return nil, fmt.Errorf("%q is not a valid hostname: %w", hostname, err)
	}
	token, err := findToken(ctx, s, host, configured)
	if err != nil {
		return nil, err
	}
	web := s.HTTPClient()
	web.Transport, web.CheckRedirect = tokenGuard{web.Transport, host}, nil
	address, err := discover(ctx, web, host)
	if err != nil {
		return nil, err
	}
	// Server errors are not retried: the first request may have started a run.
	api, err := tfe.NewClient(&tfe.Config{
		Address: address.String(), BasePath: address.Path, Token: token, HTTPClient: web,
		Headers: http.Header{"User-Agent": {"tfrepair"}},
	})
	c := &Client{api, host.String()}
	return c, c.failed("connecting", err)
}

func discover(ctx context.Context, web *http.Client, host svchost.Hostname) (*url.URL, error) {
	document := &url.URL{Scheme: "https", Host: host.String(), Path: "/.well-known/terraform.json"}
	services, err := httpapi.JSON[struct {
		Cloud  string `json:"tfe.v2"`
		Remote string `json:"tfe.v2.1"`
	}](ctx, httpapi.Client{HTTP: web}, httpapi.Request{URL: document.String()})
	if err != nil {
		return nil, fmt.Errorf("asking %s for its API: %w", host.ForDisplay(), err)
	}
	if services.Cloud == "" {
		services.Cloud = services.Remote
	}
	address, err := document.Parse(services.Cloud)
	switch {
	case err != nil || services.Cloud == "":
		return nil, fmt.Errorf("%s does not serve the API of HCP Terraform; check the hostname", host.ForDisplay())
	case !isHost(address, host):
		return nil, fmt.Errorf("%s has its API at %s://%s, but tfrepair sends the token only to the configured "+
			"host; set the API's hostname in the backend", host.ForDisplay(), address.Scheme, address.Host)
	}
	return address, nil
}

func isHost(address *url.URL, host svchost.Hostname) bool {
	named, err := svchost.ForComparison(address.Host)
	return err == nil && named == host && address.Scheme == "https"
}

// tokenGuard sends the token only to its host. States, plans and logs are served from another host, through
// secret URLs, and go-tfe would send the token there too.
type tokenGuard struct {
	next http.RoundTripper
	host svchost.Hostname
}

func (c tokenGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	if !isHost(request.URL, c.host) {
		request = request.Clone(request.Context())
		request.Header.Del("Authorization")
	}
	response, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	const reset = "X-RateLimit-Reset"
	if _, err := strconv.ParseFloat(response.Header.Get(reset), 64); err != nil {
		response.Header.Del(reset) // go-tfe exits the process if this header is not a number
	}
	response.Body = http.MaxBytesReader(nil, response.Body, maxAnswer)
	return response, nil
}

// failed says what was being done, and leaves out the request's address, which may be a secret.
func (c *Client) failed(doing string, err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case err == nil:
		return nil
	case tooLarge:
		err = fmt.Errorf("the answer is larger than the limit of %d MiB", maxAnswer>>20)
	case errors.Is(err, tfe.ErrUnauthorized):
		return httpapi.ErrLogin.About(c.host,
			"%s does not accept the token; get a new one with `terraform login %[1]s`", c.host)
	case strings.Contains(err.Error(), "\n"):
		err = errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	return fmt.Errorf("%s on %s: %w", doing, c.host, err)
}

// get reads a document into one of go-tfe's models, or any other answer into an io.Writer.
func (c *Client) get(ctx context.Context, path string, query url.Values, into any) error {
	request, err := c.api.NewRequestWithAdditionalQueryParams(http.MethodGet, path, nil, query)
	if err != nil {
		return err
	}
	return request.Do(ctx, into)
}

const pageSize = 100 // the most that the API gives

// eachPage passes on the pages of a list until more returns false. The needed part of the query is always sent.
// The wanted part is dropped if the server refuses it: an older server lacks some filters and relations.
func eachPage[T any](
	ctx context.Context, c *Client, path string, needed, wanted url.Values, more func([]*T) bool,
) error {
	for number := 1; ; {
		query := url.Values{"page[number]": {strconv.Itoa(number)}, "page[size]": {strconv.Itoa(pageSize)}}
		for _, values := range []url.Values{needed, wanted} {
			for name := range values {
				query.Set(name, values.Get(name))
			}
		}
		var page struct {
			*tfe.Pagination
			Items []*T
		}
		status := 0
		err := c.get(tfe.ContextWithResponseHeaderHook(ctx, func(code int, _ http.Header) { status = code }),
			path, query, &page)
		switch {
		case wanted != nil && (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity):
			wanted = nil
		case err != nil:
			return err
		case !more(page.Items) || page.Pagination == nil || page.NextPage <= number:
			return nil
		default:
			number = page.NextPage
		}
	}
}
