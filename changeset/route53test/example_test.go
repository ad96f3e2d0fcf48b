package route53test_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"
	"github.com/google/go-cmp/cmp"

	"github.com/r53plan/r53plan/changeset/route53test"
)

// A simple set cannot be written while a weighted one has its name and type,
// so the DELETE must come first.
func Example() {
	server, err := route53test.NewServer() // in a test: route53test.Start(t)
	if err != nil {
		log.Panic(err)
	}
	defer server.Close()

	simple := types.ResourceRecordSet{
		Name: aws.String("www.example.com"), Type: types.RRTypeA, TTL: aws.Int64(60),
		ResourceRecords: []types.ResourceRecord{{Value: aws.String("192.0.2.1")}},
	}
	blue := simple
	blue.SetIdentifier, blue.Weight = aws.String("blue"), aws.Int64(100)
	zoneID, err := server.CreateZone("example.com", blue)
	if err != nil {
		log.Panic(err)
	}

	write := types.Change{Action: types.ChangeActionUpsert, ResourceRecordSet: &simple}
	drop := types.Change{Action: types.ChangeActionDelete, ResourceRecordSet: &blue}
	for _, changes := range [][]types.Change{{write, drop}, {drop, write}} {
		out, err := server.Client().ChangeResourceRecordSets(context.Background(), &route53.ChangeResourceRecordSetsInput{
			HostedZoneId: &zoneID,
			ChangeBatch:  &types.ChangeBatch{Changes: changes},
		})
		if refusal, ok := errors.AsType[*types.InvalidChangeBatch](err); ok {
			fmt.Println(refusal.ErrorMessage())
		} else if err == nil {
			fmt.Println(out.ChangeInfo.Status)
		}
	}
	// Output:
	// [RRSet with DNS name www.example.com., type A cannot be created as other RRSets exist with the same name and type.]
	// PENDING
}

// An error does not prove that nothing changed: when a reply is lost, the
// SDK's retry collides with the first attempt.
func ExampleServer_Inject() {
	server, err := route53test.NewServer()
	if err != nil {
		log.Panic(err)
	}
	defer server.Close()
	zoneID, err := server.CreateZone("example.com")
	if err != nil {
		log.Panic(err)
	}

	var lost atomic.Bool
	server.Inject(func(r route53test.Request) route53test.Fault {
		if r.Operation == route53test.OpChangeResourceRecordSets && !lost.Swap(true) {
			return route53test.LostReply
		}
		return route53test.NoFault
	})
	_, err = server.Client().ChangeResourceRecordSets(context.Background(), &route53.ChangeResourceRecordSetsInput{
		HostedZoneId: &zoneID,
		ChangeBatch: &types.ChangeBatch{Changes: []types.Change{{
			Action: types.ChangeActionCreate,
			ResourceRecordSet: &types.ResourceRecordSet{
				Name: aws.String("example.com"), Type: types.RRTypeTxt, TTL: aws.Int64(60),
				ResourceRecords: []types.ResourceRecord{{Value: aws.String(`"hello"`)}},
			},
		}}},
	})
	fmt.Println("failed:", err != nil)
	for _, r := range server.Requests() {
		fmt.Println(r.Operation, "committed:", r.Committed)
	}
	// Output:
	// failed: true
	// ChangeResourceRecordSets committed: true
	// ChangeResourceRecordSets committed: false
}

func ExampleCmpOptions() {
	written := types.ResourceRecordSet{
		Name: aws.String("*.Example.com"), Type: types.RRTypeCname, TTL: aws.Int64(60),
		ResourceRecords: []types.ResourceRecord{{Value: aws.String("example.net")}},
	}
	listed := types.ResourceRecordSet{
		Name: aws.String(`\052.example.com.`), Type: types.RRTypeCname, TTL: aws.Int64(60),
		ResourceRecords: []types.ResourceRecord{{Value: aws.String("example.net.")}},
	}
	fmt.Println(cmp.Equal(written, listed, route53test.CmpOptions()))
	// Output: true
}

// start returns a server with the zone example.com.
func start(opts ...route53test.Option) (server *route53test.Server, zoneID string) {
	server, err := route53test.NewServer(opts...)
	if err != nil {
		log.Panic(err)
	}
	zoneID, err = server.CreateZone("example.com")
	if err != nil {
		log.Panic(err)
	}
	return server, zoneID
}

// try sends a CREATE of set, and prints the reply.
func try(server *route53test.Server, zoneID string, set types.ResourceRecordSet) {
	_, err := server.Client().ChangeResourceRecordSets(context.Background(), &route53.ChangeResourceRecordSetsInput{
		HostedZoneId: &zoneID,
		ChangeBatch:  &types.ChangeBatch{Changes: []types.Change{{Action: types.ChangeActionCreate, ResourceRecordSet: &set}}},
	})
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		fmt.Println(refusal.ErrorCode()+":", refusal.ErrorMessage())
		return
	}
	fmt.Println("error:", err)
}

func ExampleServer_Refuse() {
	server, zoneID := start()
	defer server.Close()
	server.Refuse(func(r route53test.Request) smithy.APIError {
		if r.Operation == route53test.OpChangeResourceRecordSets {
			return &types.InvalidChangeBatch{Message: aws.String("[Not on a Friday.]")}
		}
		return nil
	})
	try(server, zoneID, host("www"))
	// Output: InvalidChangeBatch: [Not on a Friday.]
}

func ExampleServer_SetLatency() {
	server, zoneID := start()
	defer server.Close()
	server.SetLatency(time.Hour)
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	_, err := server.Client().GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: &zoneID})
	fmt.Println(errors.Is(err, context.DeadlineExceeded))
	// Output: true
}

func ExampleServer_MakePrivate() {
	server, zoneID := start()
	defer server.Close()
	if err := server.MakePrivate(zoneID); err != nil {
		log.Panic(err)
	}
	out, err := server.Client().GetHostedZone(context.Background(), &route53.GetHostedZoneInput{Id: &zoneID})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(out.HostedZone.Config.PrivateZone, *out.VPCs[0].VPCId)
	// Output: true vpc-00000000
}

func ExampleServer_RemoveHealthCheck() {
	server, zoneID := start()
	defer server.Close()
	server.RemoveHealthCheck("abc")
	set := weighted(host("www"), "blue")
	set.HealthCheckId = aws.String("abc")
	try(server, zoneID, set)
	// Output: NoSuchHealthCheck: A health check with id abc does not exist.
}

func ExampleServer_SetLinkedService() {
	server, zoneID := start()
	defer server.Close()
	if err := server.SetLinkedService(zoneID, "servicediscovery.amazonaws.com", "my-namespace"); err != nil {
		log.Panic(err)
	}
	try(server, zoneID, host("www"))
	// Output: AccessDenied: The resource hostedzone/Z00000000000000000001 can only be managed through AWS Cloud Map (my-namespace)
}

func ExampleDiscardRequests() {
	server, zoneID := start(route53test.DiscardRequests())
	defer server.Close()
	try(server, zoneID, host("www"))
	fmt.Println(len(server.Requests()), "requests kept")
	// Output:
	// error: <nil>
	// 0 requests kept
}
