package normalize_test

import (
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/normalize"
)

func ExampleParseName() {
	name, _ := normalize.ParseName("*.Bücher.example")
	fmt.Println(name, name.Unicode())
	// Output: \052.xn--bcher-kva.example. *.bücher.example.
}

func ExampleQualify() {
	zone, _ := normalize.ParseName("example.com")
	for _, relative := range []string{"@", "www", "www.example.com"} {
		fmt.Println(normalize.Qualify(relative, zone))
	}
	// Output:
	// example.com. <nil>
	// www.example.com. <nil>
	// www.example.com. <nil>
}

func ExampleEqual() {
	listed := types.ResourceRecordSet{Name: new("www.example.com."), Type: "A", AliasTarget: &types.AliasTarget{
		DNSName: new("prod-web-1.us-west-2.elb.amazonaws.com."), HostedZoneId: new("Z1H1FL5HABSF5"),
	}}
	configured := types.ResourceRecordSet{Name: new("WWW.example.com"), Type: "A", AliasTarget: &types.AliasTarget{
		DNSName: new("dualstack.PROD-WEB-1.us-west-2.elb.amazonaws.com"), HostedZoneId: new("Z33MTJ483KN6FU"),
	}}
	fmt.Println(normalize.Equal(listed, configured))
	// Output: true
}

func ExampleMend() {
	set, _ := normalize.Mend(types.ResourceRecordSet{
		Name: new("Example.com"), Type: "txt", ResourceRecords: []types.ResourceRecord{{Value: new("café")}},
	})
	fmt.Println(*set.Name, set.Type, *set.ResourceRecords[0].Value)
	// Output: example.com. TXT "caf\303\251"
}

func ExampleValue() {
	fmt.Println(normalize.Value("MX", "10  Mail.Example.com"))
	// Output: 10 mail.example.com. <nil>
}

func ExampleQuoteTXT() {
	value := normalize.QuoteTXT(`say "hi"`)
	text, _ := normalize.UnquoteTXT(value)
	fmt.Println(value, "serves", text)
	// Output: "say \"hi\"" serves say "hi"
}

func ExampleAliasZoneID() {
	fmt.Println(normalize.AliasZoneID("d111111abcdef8.cloudfront.net"))
	// Output: Z2FDTNDATAQYW2 true
}
