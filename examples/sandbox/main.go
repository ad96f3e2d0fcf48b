// Sandbox serves a strict Route 53 in memory on a loopback port, for trying
// the AWS CLI, r53plan or any other client without an AWS account.
//
// Usage:
//
//	sandbox [-addr 127.0.0.1:PORT] [-zone NAME] [-zone-id ID] [-seed FILE] [-latency 100ms]
//	sandbox [-addr 127.0.0.1:PORT] -seed FOLDER [-latency 100ms]
//
// A folder gives one zone for each of its record files, as "r53plan export -dir"
// writes them. Once it is ready it prints two lines, "endpoint URL" and
// "zone-id ID", which for a folder is the ID of its first zone. It
// runs until it is interrupted, and keeps nothing.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/r53plan/r53plan/changeset/route53test"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

type settings struct {
	addr, zone, zoneID, seed string
	latency                  time.Duration
}

// run returns the exit status: 0 done, 1 failed, 2 wrong usage.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var s settings
	flags := flag.NewFlagSet("sandbox", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&s.addr, "addr", "127.0.0.1:0", "loopback `address` to listen on; port 0 picks a free one")
	flags.StringVar(&s.zone, "zone", "", "the zone's `name` (default: the owner of the seed's SOA, else example.com)")
	flags.StringVar(&s.zoneID, "zone-id", "", "the zone's `ID` (default "+generatedID(0)+")")
	flags.StringVar(&s.seed, "seed", "", "JSON, YAML or zone `file` of record sets to start with, stored unchecked, or a folder with a file for each zone")
	flags.DurationVar(&s.latency, "latency", 0, "`time` to add to each request, such as 100ms")
	err := flags.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case flags.NArg() > 0:
		fmt.Fprintf(stderr, "sandbox: unexpected argument %q; name a file with -seed\n", flags.Arg(0))
		return 2
	case isFolder(s.seed) && (s.zone != "" || s.zoneID != ""):
		fmt.Fprintln(stderr, "sandbox: -zone and -zone-id cannot go with a folder, whose files name their own zones")
		return 2
	case s.latency < 0:
		fmt.Fprintln(stderr, "sandbox: -latency cannot be negative")
		return 2
	}
	if err := s.serve(ctx, stdout); err != nil {
		fmt.Fprintln(stderr, "sandbox:", err)
		return 1
	}
	return 0
}

func (s settings) serve(ctx context.Context, stdout io.Writer) error {
	zones, err := s.readSeed()
	if err != nil {
		return err
	}
	server, err := route53test.NewServer(route53test.Addr(s.addr), route53test.DiscardRequests())
	if err != nil {
		return err
	}
	defer server.Close()
	server.SetLatency(s.latency)
	for _, z := range zones {
		if err := z.create(server); err != nil {
			return err
		}
	}
	if _, err := fmt.Fprintf(stdout, "endpoint %s\nzone-id %s\n", server.URL, zones[0].ID); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}
