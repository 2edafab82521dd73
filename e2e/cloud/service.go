// Package cloud tests the live commands with the real Pulumi CLI against a mock of Pulumi Cloud on loopback.
//
// The mock answers the calls that the CLI's client makes. It shows what the CLI does with an answer, not which
// answers the real service gives.
package cloud

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
)

const (
	// Organization is the user's default organization.
	Organization = "acme"
	// Token is the one access token that the mock accepts.
	Token = "mock-token"
)

// A Service is the mock. A call that it does not know fails the test, and so does a request for another host.
type Service struct {
	URL string

	t      testing.TB
	routes *http.ServeMux

	mu      sync.Mutex
	stacks  map[string]*stack // by organization/project/name
	updates map[string]*update
	faults  Faults
	counts  map[apitype.OpType]int // for the next update
}

// Start starts a service without stacks, which ends with the test.
func Start(t testing.TB) *Service {
	s := &Service{t: t, routes: http.NewServeMux(), stacks: map[string]*stack{}, updates: map[string]*update{}}
	s.routeAccount()
	s.routeStacks()
	s.routeSecrets()
	s.routeUpdates()
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Environment returns the variables that log the CLI in. They also make the mock the proxy for all other hosts,
// so that a request for one ends here.
func (s *Service) Environment() []string {
	return []string{
		"PULUMI_BACKEND_URL=" + s.URL, "PULUMI_API=" + s.URL, "PULUMI_ACCESS_TOKEN=" + Token,
		"HTTP_PROXY=" + s.URL, "HTTPS_PROXY=" + s.URL, "NO_PROXY=", "PULUMI_DISABLE_REGISTRY_RESOLVE=true",
	}
}

func (s *Service) serve(w http.ResponseWriter, r *http.Request) {
	_, route := s.routes.Handler(r)
	switch login := r.Header.Get("Authorization"); {
	case r.Method == http.MethodConnect || r.URL.IsAbs():
		s.t.Errorf("a program tried to reach %s", r.Host)
		refuse(w, failure(http.StatusForbidden, "The mock is no proxy."))
	case route == "":
		s.t.Errorf("the mock does not know the call %s %s", r.Method, r.URL)
		refuse(w, failure(http.StatusNotFound, "No such call."))
	case login != "token "+Token && login != "update-token "+leaseToken:
		refuse(w, failure(http.StatusUnauthorized, "No such token."))
	default:
		s.routes.ServeHTTP(w, r)
	}
}

// nothing is the body of a request or an answer whose content does not matter.
type nothing struct{}

// route adds a call with JSON bodies. Calls run one at a time.
func route[In, Out any](s *Service, pattern string, answer func(*http.Request, In) (Out, error)) {
	s.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		var in In
		if err := readBody(r, &in); err != nil {
			refuse(w, err)
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		out, err := answer(r, in)
		if err != nil {
			refuse(w, err)
			return
		}
		_ = json.NewEncoder(w).Encode(out) // it only fails if the CLI was stopped
	})
}

func readBody[In any](r *http.Request, in *In) (err error) {
	body := r.Body
	if r.Header.Get("Content-Encoding") == "gzip" {
		if body, err = gzip.NewReader(body); err != nil {
			return err
		}
	}
	if err = json.NewDecoder(body).Decode(in); errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func failure(status int, message string) error {
	return &apitype.ErrorResponse{Code: status, Message: fmt.Sprintf("%s: %s", http.StatusText(status), message)}
}

func refuse(w http.ResponseWriter, err error) {
	response := &apitype.ErrorResponse{Code: http.StatusBadRequest, Message: err.Error()}
	errors.As(err, &response)
	w.WriteHeader(response.Code)
	_ = json.NewEncoder(w).Encode(response) // it only fails if the CLI was stopped
}

func (s *Service) routeAccount() {
	type account struct {
		Login         string    `json:"githubLogin"`
		Organizations []account `json:"organizations,omitempty"`
	}
	route(s, "GET /api/user", func(*http.Request, nothing) (account, error) {
		return account{"ada", []account{{Login: Organization}}}, nil
	})
	route(s, "GET /api/user/organizations/default", func(*http.Request, nothing) (account, error) {
		return account{Login: Organization}, nil
	})
	route(s, "GET /api/capabilities", func(*http.Request, nothing) (apitype.CapabilitiesResponse, error) {
		return apitype.CapabilitiesResponse{Capabilities: []apitype.APICapabilityConfig{
			{Capability: apitype.BatchEncrypt},
			{Capability: apitype.DeploymentSchemaVersion, Version: 1, Configuration: []byte(`{"version": 4}`)},
		}}, nil
	})
}
