resource "aws_route53_record" "cname" {
  zone_id = "Z0000000EXAMPLE"
  name    = "*.shop"
  type    = "CNAME"
  ttl     = 300
  records = ["shop-42.us-east-1.elb.amazonaws.com"]
}
