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

	"github.com/aws/aws-sdk-go-v2/aws"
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

func TestServesAFolder(t *testing.T) {
	const alias = "{Name: a.example.com, Type: A, AliasTarget: {DNSName: example.com%s}}"
	dir := t.TempDir()
	for name, text := range map[string]string{
		"example.com.yaml":                         "[{Name: example.com, Type: NS, TTL: 60, ResourceRecords: [ns.example.net.]}, " + fmt.Sprintf(alias, "") + "]",
		"example.com@private-Z0000000EXAMPLE.yaml": "[" + fmt.Sprintf(alias, "") + "]",
		"example.com@private.yaml":                 "[" + fmt.Sprintf(alias, ", HostedZoneId: ZOLD") + "]",
		"README.md":                                "Our zones.",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	client, first := start(t, "-seed", dir)
	if first != "Z0000001EXAMPLE" {
		t.Errorf("the first zone is %s", first)
	}
	for id, want := range map[string]string{first: "false [ns.example.net]", "Z0000000EXAMPLE": "true []", "ZOLD": "true []"} {
		zone, err := client.GetHostedZone(t.Context(), &route53.GetHostedZoneInput{Id: &id})
		if err != nil {
			t.Fatal(err)
		}
		var servers []string
		if zone.DelegationSet != nil {
			servers = zone.DelegationSet.NameServers
		}
		if got := fmt.Sprint(zone.HostedZone.Config.PrivateZone, " ", servers); got != want {
			t.Errorf("%s: got %s, want %s", id, got, want)
		}
		page, err := client.ListResourceRecordSets(t.Context(), &route53.ListResourceRecordSetsInput{HostedZoneId: &id})
		if err != nil {
			t.Fatal(err)
		}
		if got := aws.ToString(page.ResourceRecordSets[2].AliasTarget.HostedZoneId); got != id {
			t.Errorf("%s: its alias points into %q", id, got)
		}
	}
}

func TestFailsToStart(t *testing.T) {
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
		{[]string{"-seed", filepath.Dir(seedFile(t, "broken.json", "[{"))}, 1, "broken.json"},
		{[]string{"-seed", t.TempDir()}, 1, "no record files"},
		{[]string{"-seed", t.TempDir(), "-zone", "example.com"}, 2, "cannot go with a folder"},
	} {
		var stdout, stderr strings.Builder
		if got := run(t.Context(), c.args, &stdout, &stderr); got != c.status || stdout.Len() > 0 || !strings.Contains(stderr.String(), c.want) {
			t.Errorf("%q: status %d, output %q, errors %q", c.args, got, &stdout, &stderr)
		}
	}
}
