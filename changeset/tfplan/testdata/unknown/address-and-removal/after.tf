resource "aws_eip" "web" {}

resource "aws_route53_record" "web" {
  zone_id = "Z0000000EXAMPLE"
  name    = "web"
  type    = "A"
  ttl     = 300
  records = [aws_eip.web.public_ip]
}
