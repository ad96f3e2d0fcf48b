// Package route53test runs a strict Route 53 in memory, behind the service's
// HTTP and XML protocol, for tests of code that changes record sets.
//
// Most tests need only [Start]:
//
//	server := route53test.Start(t)
//	zoneID, err := server.CreateZone("example.com")
//	client := server.Client()
//
// Where most mocks store whatever they are sent, this one rejects what Route 53
// is documented or has been seen to reject, with the service's error code and,
// where it is known, its text. Order within a batch matters, and a DELETE must
// repeat the whole record set.
//
// Check the outcome with [Server.Sets] and [CmpOptions], or with [Server.Requests].
// [Server.Change] edits a zone as someone else would. [Server.Inject] causes
// throttling, lost replies and other faults, and [Server.Refuse] sends an error of
// your own. Outside a test, use [NewServer].
//
// The server has no rate limits, but package live keeps to Route 53's. In a test of
// many changes, give it live.Pace(live.Unlimited()).
//
// The server listens on loopback only and checks no signatures.
package route53test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/route53"
)

// Server is one account's Route 53. Its methods are safe for concurrent use,
// and take a zone ID with or without "/hostedzone/".
type Server struct {
	// URL is the endpoint, such as "http://127.0.0.1:41234".
	URL string

	config    config
	http      *http.Server
	transport *http.Transport
	serving   sync.WaitGroup
	// closed ends the waits of requests when the server stops.
	closed     <-chan struct{}
	markClosed func()

	mu         sync.Mutex // guards the fields below, and the zones
	zones      map[string]*zone
	lastZone   int
	references map[string]bool // the zones' caller references used so far
	// serverZones has the ID of the zone that each name server was made for.
	serverZones  map[string]string
	healthChecks healthChecks
	changes      changeLog
	requests     []Request
	conditions   conditions
}

// An Option configures a Server.
type Option func(*config)

type config struct {
	addr            string
	limits          *requestLimits // nil for the service's
	discardRequests bool
}

type requestLimits struct{ elements, chars int }

// Addr sets the address to listen on, which must be a loopback address or
// "localhost", with a port. The default is a free port of 127.0.0.1.
func Addr(addr string) Option {
	return func(c *config) { c.addr = addr }
}

// RequestLimits replaces a batch's limits of 1,000 ResourceRecord elements and
// 32,000 characters, so that a small test can need several batches.
func RequestLimits(elements, chars int) Option {
	return func(c *config) { c.limits = &requestLimits{elements, chars} }
}

// DiscardRequests keeps no log, so that Requests returns nothing and a server
// that runs for long does not grow with each request.
func DiscardRequests() Option {
	return func(c *config) { c.discardRequests = true }
}

// NewServer starts a server with no zones. Use this when there is no test to
// close it, as in an example or a command. The caller must Close it.
func NewServer(opts ...Option) (*Server, error) {
	c := config{addr: "127.0.0.1:0"}
	for _, opt := range opts {
		opt(&c)
	}
	if c.limits != nil && min(c.limits.elements, c.limits.chars) < 1 {
		return nil, errors.New("route53test: request limits must be positive")
	}
	addr, err := loopbackAddr(c.addr)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", addr.String())
	if err != nil {
		return nil, fmt.Errorf("route53test: %w", err)
	}
	lifetime, end := context.WithCancel(context.Background())
	s := &Server{
		URL:          "http://" + listener.Addr().String(),
		config:       c,
		transport:    &http.Transport{},
		zones:        map[string]*zone{},
		references:   map[string]bool{},
		serverZones:  map[string]string{},
		healthChecks: newHealthChecks(),
		closed:       lifetime.Done(),
		markClosed:   end,
	}
	s.http = &http.Server{Handler: s.router(), ReadHeaderTimeout: time.Minute}
	// If Serve fails before Close, clients see their connections refused.
	s.serving.Go(func() { _ = s.http.Serve(listener) })
	return s, nil
}

// loopbackAddr resolves no names: the server has no authentication, so it must
// be certain of where it listens.
func loopbackAddr(text string) (netip.AddrPort, error) {
	if port, ok := strings.CutPrefix(text, "localhost:"); ok {
		text = "127.0.0.1:" + port
	}
	addr, err := netip.ParseAddrPort(text)
	if err != nil || !addr.Addr().IsLoopback() {
		return netip.AddrPort{}, fmt.Errorf("route53test: %q is not a loopback address and port, such as 127.0.0.1:8053", text)
	}
	return addr, nil
}

// TB is the part of testing.TB that Start needs.
type TB interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
	FailNow()
}

// Start starts a server with no zones. Use this when you have a test: it fails
// the test if the server cannot start, and closes the server when the test ends.
func Start(t TB, opts ...Option) *Server {
	t.Helper()
	s, err := NewServer(opts...)
	if err != nil {
		t.Errorf("%v", err)
		t.FailNow()
		return nil
	}
	t.Cleanup(s.Close)
	return s
}

// Close stops the server and drops its connections. Its zones and requests can
// still be read.
func (s *Server) Close() {
	s.markClosed()
	s.transport.CloseIdleConnections()
	_ = s.http.Close() // only a listener that is already broken fails to close
	s.serving.Wait()
}

// Client returns an SDK client for the server. It has dummy credentials and
// reads no AWS configuration. It retries as the SDK does by default, but with
// almost no pause and no retry quota.
func (s *Server) Client(optFns ...func(*route53.Options)) *route53.Client {
	return route53.New(route53.Options{
		BaseEndpoint: aws.String(s.URL),
		Region:       "us-east-1",
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""),
		HTTPClient:   &http.Client{Transport: s.transport},
		Retryer: retry.NewStandard(func(o *retry.StandardOptions) {
			o.Backoff = retry.BackoffDelayerFunc(func(int, error) (time.Duration, error) { return time.Millisecond, nil })
			o.RateLimiter = ratelimit.None
		}),
	}, optFns...)
}
