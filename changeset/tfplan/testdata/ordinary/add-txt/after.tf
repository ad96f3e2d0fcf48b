resource "aws_route53_record" "spf" {
  zone_id = "Z0000000EXAMPLE"
  name    = ""
  type    = "TXT"
  ttl     = 300
  records = ["v=spf1 -all", "say \\\"hi\\\""]
}

resource "aws_route53_record" "dkim" {
  zone_id = "Z0000000EXAMPLE"
  name    = "k1._domainkey"
  type    = "TXT"
  ttl     = 300
  records = ["${join("", [for i in range(25) : "0123456789"])}\"\"and the rest"]
}
