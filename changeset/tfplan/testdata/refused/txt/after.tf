resource "aws_route53_record" "long" {
  zone_id = "Z0000000EXAMPLE"
  name    = "long"
  type    = "TXT"
  ttl     = 300
  records = [join("", [for i in range(26) : "0123456789"])]
}

resource "aws_route53_record" "quoted" {
  zone_id = "Z0000000EXAMPLE"
  name    = "quoted"
  type    = "TXT"
  ttl     = 300
  records = ["\"v=spf1 -all\""]
}

resource "aws_route53_record" "accent" {
  zone_id = "Z0000000EXAMPLE"
  name    = "accent"
  type    = "TXT"
  ttl     = 300
  records = ["café"]
}
