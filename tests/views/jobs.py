import asyncio


def run_job(widget, start):
    """Call `start` on an event loop, as a kernel would, and wait until the widget's job ends."""

    async def run():
        start()
        await widget.ticker.task

    asyncio.run(run())
