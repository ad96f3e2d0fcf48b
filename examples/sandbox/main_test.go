package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
)

func seedFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// start runs the sandbox until the test ends.
func start(t *testing.T, args ...string) (client *route53.Client, zoneID string) {
	t.Helper()
	output, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		status <- run(t.Context(), args, stdout, t.Output())
		stdout.Close()
	}()
	t.Cleanup(func() {
		if got := <-status; got != 0 {
			t.Errorf("exit status %d", got)
		}
	})
	var endpoint string
	if _, err := fmt.Fscanf(output, "endpoint %s\nzone-id %s\n", &endpoint, &zoneID); err != nil {
		t.Fatal(err)
	}
	return route53.New(route53.Options{BaseEndpoint: &endpoint, Region: "us-east-1"}), zoneID
}

func TestLatency(t *testing.T) {
	client, id := start(t, "-latency", "24h")
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := client.GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: &id})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want a timeout", err)
	}
}

func TestServesTheZone(t *testing.T) {
	const soa = "$ORIGIN example.org.\n@ 60 SOA ns admin 1 2 3 4 5\nwww 60 A 192.0.2.1\n"
	const relative = "www 60 A 192.0.2.1\n"
	for _, c := range []struct {
		args []string
		want string
	}{
		{nil, "Z0000000EXAMPLE example.com. 2"},
		{[]string{"-seed", seedFile(t, "a.zone", soa)}, "Z0000000EXAMPLE example.org. 3"},
		{[]string{"-zone", "example.net", "-zone-id", "/hostedzone/Z1", "-seed", seedFile(t, "a.zone", relative)}, "Z1 example.net. 3"},
	} {
		t.Run(c.want, func(t *testing.T) {
			client, id := start(t, c.args...)
			out, err := client.GetHostedZone(t.Context(), &route53.GetHostedZoneInput{Id: &id})
			if err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprintf("%s %s %d", id, *out.HostedZone.Name, *out.HostedZone.ResourceRecordSetCount); got != c.want {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestRefusesToStart(t *testing.T) {
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"-h"}, 0, "-seed file"},
		{[]string{"-port", "1"}, 2, "not defined"},
		{[]string{"a.json"}, 2, "name a file with -seed"},
		{[]string{"-latency", "-1s"}, 2, "negative"},
		{[]string{"-addr", "127.0.0.1"}, 1, "loopback address and port"},
		{[]string{"-zone", "a..b"}, 1, "not a valid name"},
		{[]string{"-seed", seedFile(t, "broken.json", "[{")}, 1, "broken.json"},
	} {
		var stdout, stderr strings.Builder
		if got := run(t.Context(), c.args, &stdout, &stderr); got != c.status || stdout.Len() > 0 || !strings.Contains(stderr.String(), c.want) {
			t.Errorf("%q: status %d, output %q, errors %q", c.args, got, &stdout, &stderr)
		}
	}
}
