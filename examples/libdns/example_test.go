package route53dns_test

import (
	"context"
	"fmt"
	"time"

	"github.com/libdns/libdns"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/route53test"
	route53dns "github.com/r53plan/r53plan/examples/libdns"
)

// An ACME client sets a token in the public zone, and clears it away.
func Example() {
	server, err := route53test.NewServer()
	if err != nil {
		fmt.Println(err)
		return
	}
	defer server.Close()
	if _, err := server.CreateZone("example.com"); err != nil {
		fmt.Println(err)
		return
	}

	ctx, client := context.Background(), server.Client() // With AWS, use route53.NewFromConfig.
	token := libdns.TXT{Name: "_acme-challenge", TTL: time.Minute, Text: "token"}

	provider := route53dns.New(client, func(z changeset.Zone) bool { return !z.Private })
	added, err := provider.AppendRecords(ctx, "example.com.", []libdns.Record{token})
	fmt.Println(len(added), err)
	deleted, err := provider.DeleteRecords(ctx, "example.com.", added)
	for _, record := range deleted {
		fmt.Println(record.RR(), err)
	}
	// Output:
	// 1 <nil>
	// {_acme-challenge 1m0s TXT token} <nil>
}
