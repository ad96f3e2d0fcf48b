resource "aws_route53_record" "www" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "CNAME"
  ttl     = 300
  records = ["shop-42.us-east-1.elb.amazonaws.com"]
}
