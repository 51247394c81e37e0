<Layout>
  <Label id="Total">0</Label>
</Layout>
