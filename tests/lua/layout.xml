<?xml version="1.0"?>
<Layout>
  <Window id="Menu" hidden="yes">
    <Group>
      <Button id="Play">Play &amp; win</Button>
      <Button id="Quit" hidden="yes"/>
    </Group>
  </Window>
</Layout>
